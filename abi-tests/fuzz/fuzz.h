/* What the libFuzzer entry points share. */
#ifndef ZTI_FUZZ_H
#define ZTI_FUZZ_H

#include <zti/zti.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Puts `prefix` and the bytes in a file of this process, and gives its path. */
const char *as_file(const char *prefix, const uint8_t *data, size_t size);

/* Each runs jobs of the public API on the file. None starts a process. */
void read_and_verify(const char *path);
void audit_and_fix(const char *path);

#endif

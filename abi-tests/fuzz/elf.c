#include "fuzz.h"

#include <elf.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size < SELFMAG || memcmp(data, ELFMAG, SELFMAG) != 0)
        return -1;
    const char *path = as_file("", data, size);
    read_and_verify(path);
    audit_and_fix(path);
    return 0;
}

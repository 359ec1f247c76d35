#include "fuzz.h"

#include "input/file.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const struct span bytes = {(const char *)data, size};
    /* A script or a thin archive would name whatever files the fuzzer came up with. */
    if (size == 0 || !strchr("\177B\xde", bytes.data[0]) || !memchr(data, '\0', size))
        return -1;
    const struct read_options options = {DEPTH_CONTENTS, READ_LTO | READ_VTABLE_SYMBOLS};
    zti_file_free(file_read_bytes("object", bytes, options, nullptr));
    return 0;
}

#include "fuzz.h"

/* Thin and universal files alike. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size < 4 || (data[0] != 0xca && data[0] != 0xce && data[0] != 0xcf))
        return -1;
    const char *path = as_file("", data, size);
    read_and_verify(path);
    audit_and_fix(path);
    return 0;
}

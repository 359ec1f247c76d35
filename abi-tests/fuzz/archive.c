#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size == 0 || data[0] != '!')
        return -1;
    const char *path = as_file("", data, size);
    read_and_verify(path);
    audit_and_fix(path);
    return 0;
}

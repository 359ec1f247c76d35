#include "fuzz.h"

#include "format/coff/coff_format.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!coff_format.recognise((struct span){(const char *)data, size}))
        return -1;
    const char *path = as_file("", data, size);
    read_and_verify(path);
    audit_and_fix(path);
    return 0;
}

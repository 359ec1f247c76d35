#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    audit_and_fix(as_file("ld\n", data, size));
    return 0;
}

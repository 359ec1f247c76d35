#include "fuzz.h"

#include "jobs/fix/earlier_text.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct type_set types = {};
    bool is_ours = false;
    take_types_of_text(&types, (struct span){(const char *)data, size}, &is_ours, nullptr);
    set_free(&types);
    return 0;
}

#include "fuzz.h"

#include <stdlib.h>
#include <string.h>

static zti_file *read_baseline(const uint8_t *data, size_t size)
{
    /* The start keeps the text from being taken for any other kind of file. */
    return zti_file_read(as_file("{\"schema\": 1", data, size), ZTI_READ_VTABLES, nullptr);
}

static void compare(const zti_file *before, const zti_file *after)
{
    const char *const allow[] = {"a::*,Box<*>,S::f,int"};
    zti_changes *changes =
        zti_diff_with(before, after, &(zti_diff_options){.allow = {allow, 1}}, nullptr);
    if (changes && before == after && changes->count)
        abort();
    for (size_t i = 0; changes && i < changes->count; i++)
        if (changes->items[changes->items[i].leader].leader != changes->items[i].leader)
            abort();
    zti_changes_free(changes);
}

/* A form feed parts two baselines, so that the comparison is fuzzed as well as the reader. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const uint8_t *second = size ? memchr(data, '\f', size) : nullptr;
    const size_t first_size = second ? (size_t)(second - data) : size;
    zti_file *before = read_baseline(data, first_size);
    zti_file *after = second ? read_baseline(second, size - first_size) : nullptr;
    if (before)
        compare(before, before);
    if (before && after)
        compare(before, after);
    zti_file_free(before);
    zti_file_free(after);
    return 0;
}

#include "format/slices.h"

#include "base/buffer.h"
#include "base/str.h"

#include <stdlib.h>

const struct slice *slice_named(const struct slices *slices, const char *arch)
{
    for (size_t i = 0; i < slices->count; i++)
        if (equal(slices->items[i].arch, arch))
            return &slices->items[i];
    return nullptr;
}

void add_slice(struct slices *slices, const char *arch)
{
    if (arch && !slice_named(slices, arch) && slices->count < MOST_SLICES)
        slices->items[slices->count++] = (struct slice){arch};
}

const struct slice *slice_for(const struct slices *slices, const char *arch)
{
    const struct slice *slice = slice_named(slices, arch);
    return slice || !equal(arch, "x86_64h") ? slice : slice_named(slices, "x86_64");
}

bool no_slice_for(const struct slices *slices, const char *arch, zti_error *error)
{
    struct buffer list = {};
    for (size_t i = 0; i < slices->count; i++)
        buffer_add_item(&list, ", ", slices->items[i].arch);
    char *names = buffer_finish(&list, error);
    if (names)
        error_set(error, ZTI_BAD_INPUT, "has nothing for %s, only for %s", arch, names);
    free(names);
    return false;
}

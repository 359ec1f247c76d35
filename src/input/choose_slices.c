#include "input/choose_slices.h"

#include "abi/apple.h"
#include "format/archive.h"
#include "input/read_baseline.h"

static bool keep_only(struct slices *slices, const char *arch, zti_error *error)
{
    if (!arch)
        return true;
    const struct slice *chosen = slice_for(slices, arch);
    if (!chosen)
        return no_slice_for(slices, arch, error);
    slices->items[0] = *chosen;
    slices->count = 1;
    return true;
}

static bool may_be_slice(struct span bytes)
{
    return !has_slices(bytes) && (format_of_bytes(bytes) || unreadable_format(bytes) ||
                                  span_starts(bytes, ARCHIVE_MAGIC));
}

bool choose_universal_slices(struct span bytes, const char *arch, struct slices *slices,
                             zti_error *error)
{
    if (!slices_of(bytes, true, slices, error) || !keep_only(slices, arch, error))
        return false;
    for (size_t i = 0; i < slices->count; i++)
        if (!may_be_slice(slices->items[i].bytes))
            return bad_input(error,
                             "damaged universal file: its %s slice is no object, "
                             "linked file or archive",
                             slices->items[i].arch);
    return true;
}

bool choose_text_slices(struct span text, const struct format *format, struct read_options options,
                        struct slices *slices, zti_error *error)
{
    *slices = (struct slices){};
    if (format && !options.arch)
        return format->list_slices(text, slices, error);
    if (!format && is_baseline(text, options))
        baseline_slices(text, slices);
    if (slices->count)
        return keep_only(slices, options.arch, error);
    /* A stub finds the architecture for itself, as it is opened. */
    slices->items[slices->count++].arch = format ? options.arch : nullptr;
    return true;
}

bool check_arch(const zti_target *target, const char *arch, zti_error *error)
{
    const struct apple_arch *own = apple_arch_of(target);
    return !own || keep_only(&(struct slices){{{own->name}}, 1}, arch, error);
}

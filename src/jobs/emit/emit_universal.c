/* zti_emit_universal: one output for several architectures. */
#include "abi/apple.h"
#include "abi/set.h"
#include "format/format.h"
#include "jobs/emit/emit_text.h"

static void *emit_text(const zti_target *const *targets, const zti_selection *selections,
                       size_t count, zti_emit_options options, size_t *size, zti_error *error)
{
    struct type_set all = {};
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        struct type_set own = {};
        ok = set_select(&own, targets[i], selections[i], error);
        for (size_t j = 0; ok && j < own.codes.list.count; j++)
            ok = set_add(&all, own.codes.list.items[j], error);
        set_free(&own);
    }
    options.selection = (zti_selection){.types = set_as_argument(&all.arena, &all, targets[0])};
    void *bytes =
        ok && arena_ok(&all.arena, error) ? zti_emit(targets[0], &options, size, error) : nullptr;
    set_free(&all);
    return bytes;
}

void *zti_emit_universal(const zti_target *const *targets, const zti_selection *selections,
                         size_t count, const zti_emit_options *options, size_t *size,
                         zti_error *error)
{
    zti_emit_options own = *options;
    if (count == 1) {
        own.selection = selections[0];
        return zti_emit(targets[0], &own, size, error);
    }
    if (count > 1 && is_text_format(options->format))
        return emit_text(targets, selections, count, own, size, error);
    void *parts[MOST_SLICES] = {nullptr};
    struct slices slices = {};
    bool ok = (count && count <= MOST_SLICES) ||
              bad_argument(error, "a universal file has from 1 to %d slices", MOST_SLICES);
    for (size_t i = 0; ok && i < count; i++) {
        const struct apple_arch *arch = apple_arch_of(targets[i]);
        own.selection = selections[i];
        ok = arch ? (parts[i] = zti_emit(targets[i], &own, size, error)) != nullptr
                  : bad_argument(error, "%s has no universal files", targets[i]->triple);
        if (ok)
            slices.items[slices.count++] = (struct slice){arch->name, {parts[i], *size}};
    }
    struct buffer out = {};
    if (ok)
        join_slices(&out, &slices);
    for (size_t i = 0; i < slices.count; i++)
        free(parts[i]);
    *size = out.count;
    return ok ? buffer_finish(&out, error) : nullptr;
}

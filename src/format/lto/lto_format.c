/*
 * An object built for link-time optimisation, as the symbols that it shows the linker. It holds no
 * data yet, and the optimiser may drop what it needs, so it can explain a failed link but cannot
 * predict one.
 */
#include "base/str.h"
#include "format/format.h"
#include "format/lto/lto_image.h"
#include "format/no_pointers.h"

static void close_lto(struct image *base)
{
    struct lto_image *image = (struct lto_image *)base;
    free(image->symbols.items);
    arena_free(&image->names);
}

static bool open_lto(struct image *base, const struct image_input *input, zti_error *error)
{
    struct lto_image *image = (struct lto_image *)base;
    base->kind = ZTI_MODULE_OBJECT;
    base->has_symtab = true;
    return is_bitcode(input->bytes) ? read_bitcode(image, error)
                                    : read_gcc_object(image, input, error);
}

static uint32_t traits_of(const struct lto_symbol *symbol)
{
    return ZTI_GLOBAL | (symbol->is_defined ? ZTI_DEFINED : 0U) |
           (symbol->is_weak ? ZTI_WEAK : 0U) |
           (symbol->is_hidden    ? ZTI_RESTRICTED
            : symbol->is_defined ? ZTI_EXPORTED
                                 : 0U);
}

static bool walk_symbols(struct image *base, const struct symbol_walk *walk, zti_error *)
{
    const struct lto_image *image = (const struct lto_image *)base;
    const char *prefix = symbol_prefix_of(&base->target);
    for (size_t i = 0; i < image->symbols.count; i++) {
        const struct lto_symbol *each = &image->symbols.items[i];
        const struct symbol symbol = {
            .name = each->name + (starts_with(each->name, prefix) ? strlen(prefix) : 0),
            .place = NO_PLACE,
            .number = NOT_BOUND,
            .traits = traits_of(each),
            .letter = each->is_defined ? 'D' : 'U',
        };
        if (walk_wants(walk, symbol.name) && !walk->visit(walk->context, &symbol))
            return false;
    }
    return true;
}

static const struct format lto_format = {
    .name = "LTO",
    .state_size = sizeof(struct lto_image),
    .open = open_lto,
    .close = close_lto,
    .walk_symbols = walk_symbols,
    .load_pointers = load_no_pointers,
    .pointer_at = no_pointer_at,
    .search_pointers = search_no_pointers,
};

const struct format *format_or_lto(struct span bytes)
{
    return is_bitcode(bytes) || is_gcc_object(bytes) ? &lto_format : format_of_bytes(bytes);
}

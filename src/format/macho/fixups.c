#include "format/macho/fixups.h"

#include "base/str.h"
#include "format/macho/exports_trie.h"

static uint32_t probe_names(const struct macho_image *image, const char *name, uint32_t hash)
{
    struct probe probe = index_probe(hash);
    for (uint32_t i = 0; index_next(&image->bound_by_name, &probe, &i);)
        if (equal(image->bound.items[i].name, name))
            return i;
    return NOT_BOUND;
}

uint32_t find_bound_symbol(const struct macho_image *image, const char *name)
{
    return is_special_name(name) ? probe_names(image, name, hash_text(name)) : NOT_BOUND;
}

bool add_bound_symbol(struct macho_image *image, struct bound_symbol symbol, uint32_t *number,
                      zti_error *error)
{
    if (symbol.ordinal < ORDINAL_WEAK || symbol.ordinal > (int)image->base.linkage.dependency_count)
        return damaged(error, "an import names a library that the file does not load");
    const bool is_special = is_special_name(symbol.name);
    const uint32_t hash = is_special ? hash_text(symbol.name) : 0;
    *number = is_special ? probe_names(image, symbol.name, hash) : NOT_BOUND;
    if (*number != NOT_BOUND)
        return true;
    *number = (uint32_t)image->bound.count;
    symbol.place = NO_PLACE;
    return (VEC_PUSH(&image->bound, symbol) &&
            (!is_special || index_add(&image->bound_by_name, hash, *number))) ||
           no_memory(error);
}

bool place_bound_symbols(struct macho_image *image, zti_error *error)
{
    uint64_t budget = lookup_budget(image);
    for (size_t i = 0; i < image->bound.count; i++) {
        struct bound_symbol *symbol = &image->bound.items[i];
        struct export export;
        bool found = false;
        if (symbol->is_import && symbol->ordinal <= ORDINAL_SELF && symbol->place == NO_PLACE &&
            !find_export(image, symbol->name, &budget, &export, &found, error))
            return false;
        if (found && !export.reexported && !export.absolute)
            symbol->place = export.address;
    }
    return true;
}

#include "format/coff/symbol_table.h"

struct span coff_symbol_name(const struct coff_image *image, size_t index)
{
    const struct span name = coff_name_onward(image, index);
    return name.data ? span_upto(name, strnlen(name.data, name.size)) : span_of("");
}

struct span coff_bare_name(const struct coff_image *image, struct span name, bool *is_slot)
{
    *is_slot = span_starts(name, IMPORT_PREFIX);
    if (*is_slot)
        name = span_from(name, strlen(IMPORT_PREFIX));
    const char prefix = image->machine->symbol_prefix[0];
    return prefix && name.size && name.data[0] == prefix ? span_from(name, 1) : name;
}

struct coff_symbol coff_definition_of(const struct coff_image *image, struct coff_symbol symbol)
{
    if (symbol.storage_class != CLASS_WEAK || !symbol.aux ||
        load32(symbol.aux) >= image->symbols.count)
        return symbol;
    const struct coff_symbol stand_in = coff_symbol_at(image, load32(symbol.aux));
    /* That of a weak reference is the absolute 0. */
    return stand_in.section > UNDEFINED ? stand_in : symbol;
}

uint64_t coff_symbol_place(const struct coff_image *image, const struct coff_symbol *symbol)
{
    return section_number(image, symbol->section)
               ? image->base.regions.items[symbol->section].place + symbol->value
               : NO_PLACE;
}

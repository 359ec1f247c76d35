#include "format/coff/symbol_table.h"

#include "base/str.h"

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

static bool is_vtable_section(const struct coff_image *image, const struct coff_symbol *symbol,
                              size_t index)
{
    const struct coff_section *section = symbol->storage_class == CLASS_STATIC && symbol->aux
                                             ? section_number(image, symbol->section)
                                             : nullptr;
    return section && holds_data(section) &&
           span_starts(coff_name_onward(image, index), CONSTANT_SECTION "_ZT");
}

bool coff_check_symbols(struct coff_image *image, zti_error *error)
{
    const bool is_object = image_is_object(&image->base);
    for (size_t i = 0; i < image->symbols.count;) {
        const struct coff_symbol symbol = coff_symbol_at(image, i);
        /* A linked file may keep the symbols of sections that were taken out of it. */
        if (is_object && symbol.section > UNDEFINED && !section_number(image, symbol.section))
            return damaged(error, "a symbol's section is out of range");
        if (symbol.aux_count >= image->symbols.count - i)
            return damaged(error, "a symbol runs past the end of its table");
        if (is_vtable_section(image, &symbol, i) &&
            !VEC_PUSH(&image->vtable_sections,
                      ((struct keyed){coff_symbol_place(image, &symbol), i})))
            return no_memory(error);
        i += 1 + (size_t)symbol.aux_count;
    }
    sort_keyed(image->vtable_sections.items, image->vtable_sections.count);
    return true;
}

uint64_t coff_vtable_size(const struct coff_image *image, const char *name, uint64_t place)
{
    const bool is_vtable = starts_with(name, "_ZT") && name[3] && strchr("VTC", name[3]);
    const struct keyed *entry = is_vtable ? entry_at(&image->vtable_sections, place) : nullptr;
    if (!entry)
        return 0;
    const struct span section = coff_name_onward(image, entry->index);
    if (!equal(span_from(section, strlen(CONSTANT_SECTION)).data, name))
        return 0;
    const char *aux = coff_symbol_at(image, entry->index).aux;
    const uint64_t size = aux ? load32(aux) : 0;
    return size <= image_room(&image->base, place) ? size : 0;
}

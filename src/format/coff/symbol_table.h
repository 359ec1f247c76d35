/* The entries of the symbol table, as the file has them. */
#ifndef ZTI_FORMAT_COFF_SYMBOL_TABLE_H
#define ZTI_FORMAT_COFF_SYMBOL_TABLE_H

#include "format/coff/coff_image.h"

struct coff_symbol {
    uint32_t value;
    int32_t section;
    uint16_t type;
    uint8_t storage_class, aux_count;
    const char *aux; /* the first auxiliary record, or NULL */
};

/* `index` is below the table's count. */
static inline struct coff_symbol coff_symbol_at(const struct coff_image *image, size_t index)
{
    enum { VALUE = 8, SECTION = 12 };
    const struct coff_symbols *table = &image->symbols;
    const char *entry = table->entries + index * table->entry_size;
    const char *end = entry + table->entry_size;
    const uint16_t small = load16(entry + SECTION);
    return (struct coff_symbol){
        .value = load32(entry + VALUE),
        .section = table->entry_size == BIG_SYMBOL_SIZE ? (int32_t)load32(entry + SECTION)
                   : small > MOST_SECTIONS              ? (int16_t)small
                                                        : small,
        .type = load16(end - 4),
        .storage_class = (uint8_t)end[-2],
        .aux_count = (uint8_t)end[-1],
        .aux = end[-1] && index + 1 < table->count ? end : nullptr,
    };
}

/*
 * The name starts the span, and ends with it or at a NUL: finding the end is left to those who
 * need it. The data is NULL if the name is out of range.
 */
static inline struct span coff_name_onward(const struct coff_image *image, size_t index)
{
    const struct coff_symbols *table = &image->symbols;
    const char *entry = table->entries + index * table->entry_size;
    if (load32(entry))
        return (struct span){entry, SHORT_NAME_SIZE};
    const uint32_t offset = load32(entry + 4);
    return !offset                        ? span_of("")
           : offset < table->strings.size ? span_from(table->strings, offset)
                                          : (struct span){nullptr, 0};
}

/* GNU ld writes some without the auxiliary record, so only the name tells. */
static inline bool is_section_symbol(const struct coff_symbol *symbol, struct span name)
{
    return symbol->storage_class == CLASS_STATIC && symbol->section > UNDEFINED &&
           span_starts(name, ".");
}

/* Called once. It also lists the sections that coff_vtable_size needs. */
bool coff_check_symbols(struct coff_image *image, zti_error *error);

/* Empty if it is out of range. */
struct span coff_symbol_name(const struct coff_image *image, size_t index);

/* Without __imp_ and the processor's prefix. Sets `*is_slot` if it had the first. */
struct span coff_bare_name(const struct coff_image *image, struct span name, bool *is_slot);

/* A weak symbol has no place of its own, but names another to stand in for it. */
struct coff_symbol coff_definition_of(const struct coff_image *image, struct coff_symbol symbol);

/*
 * Symbols have no sizes, but a vtable often has a section to itself, whose symbol gives the size
 * before padding. GNU ld keeps those. Nothing else tells padding from a null slot.
 */
uint64_t coff_vtable_size(const struct coff_image *image, const char *name,
                          uint64_t place); /* or 0 */

/* NO_PLACE if it is in no section. */
uint64_t coff_symbol_place(const struct coff_image *image, const struct coff_symbol *symbol);

#endif

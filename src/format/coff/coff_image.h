/* An open PE/COFF file, as the files of this folder share it. */
#ifndef ZTI_FORMAT_COFF_COFF_IMAGE_H
#define ZTI_FORMAT_COFF_COFF_IMAGE_H

#include "base/names.h"
#include "base/sort.h"
#include "format/coff/layout.h"
#include "format/coff/machines.h"
#include "format/image.h"

#define damaged(error, cause) bad_input(error, "damaged PE/COFF file: " cause)

/* What a region of the same number does not tell. */
struct coff_section {
    struct span name; /* as in the header, where a long one is only "/offset" */
    uint32_t flags;
    uint32_t address; /* that an object's relocations count from */
    struct span relocations;
};

struct coff_symbols {
    const char *entries;
    size_t count; /* with the auxiliary records */
    unsigned entry_size;
    struct span strings; /* ends with a NUL */
};

struct directory {
    uint32_t address, size; /* from the image's base */
};

struct coff_import {
    const char *name; /* "" if it goes by a number */
    const char *library;
};

struct coff_export {
    const char *name;
    uint32_t address; /* from the image's base */
};

/* A member of an import library in Microsoft's short form, which has no sections. */
struct short_import {
    const char *symbol;
    char letter;
};

typedef VEC(struct keyed) place_table; /* sorted by place */

struct coff_image {
    struct image base; /* first, so that the seam's pointer converts back */
    const struct coff_machine *machine;
    VEC(struct coff_section) sections;
    struct coff_symbols symbols;
    place_table vtable_sections; /* to the symbol of each section that is named for a vtable */
    struct arena names;          /* those that the file does not end with a NUL */

    /* Of an object. */
    struct names exported, excluded; /* by its directives to the linker */
    struct short_import short_import;
    place_table relocations; /* to the entry's offset in the file */

    /* Of a linked file. Pointers know an import by its place in `imports`. */
    uint64_t load_address;
    struct directory export_table, import_table, base_relocation_table;
    VEC(struct coff_import) imports;
    VEC(struct coff_export) exports;
    struct names dynamic_names;   /* of both; filled in on first use */
    place_table import_slots;     /* to the import that the loader puts there */
    place_table auto_imports;     /* to the entry in import_slots that start-up code takes */
    place_table base_relocations; /* to nothing */
};

/* NULL if the table has nothing at `place`. */
static inline const struct keyed *entry_at(const place_table *table, uint64_t place)
{
    const size_t at = first_from(table->items, table->count, place);
    return at < table->count && table->items[at].key == place ? &table->items[at] : nullptr;
}

static inline const struct coff_image *as_coff(const struct image *base)
{
    return (const struct coff_image *)base;
}

static inline unsigned coff_word_size(const struct coff_image *image)
{
    return target_pointer_size(&image->base.target);
}

static inline bool is_code(const struct coff_section *section)
{
    return section->flags & (SECTION_CODE | SECTION_EXECUTABLE);
}

/* Whether a type_info or a vtable may be in it. */
static inline bool holds_data(const struct coff_section *section)
{
    return !is_code(section) && !(section->flags & (SECTION_DISCARDABLE | SECTION_REMOVED));
}

/* Sections are numbered from 1. NULL for a number that names none. */
static inline const struct coff_section *section_number(const struct coff_image *image,
                                                        int32_t number)
{
    return number > 0 && (size_t)number < image->sections.count ? &image->sections.items[number]
                                                                : nullptr;
}

#endif

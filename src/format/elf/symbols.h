/* Symbols of either ELF class. */
#ifndef ZTI_FORMAT_ELF_SYMBOLS_H
#define ZTI_FORMAT_ELF_SYMBOLS_H

#include "format/elf/image.h"

struct symbol {
    const char *name;
    uint64_t value, size;
    uint32_t name_offset;
    uint32_t section; /* 0 if undefined, absolute or common */
    uint8_t type, binding, visibility;
    bool defined, absolute;
    bool damaged; /* its name lies outside the string table, and is given as "" */
};

/* `index` is below the table's count. */
static inline struct symbol symbol_at(const struct image *image, const struct symbol_table *table,
                                      size_t index)
{
    Elf64_Sym raw;
    if (image_is_64(image)) {
        raw = ((const Elf64_Sym *)table->entries)[index];
    } else {
        const Elf32_Sym *narrow = (const Elf32_Sym *)table->entries + index;
        raw = (Elf64_Sym){narrow->st_name,  narrow->st_info,  narrow->st_other,
                          narrow->st_shndx, narrow->st_value, narrow->st_size};
    }
    uint32_t section = raw.st_shndx < SHN_LORESERVE ? raw.st_shndx : 0;
    if (raw.st_shndx == SHN_XINDEX && table->extended_sections)
        section = table->extended_sections[index];
    return (struct symbol){
        .name = raw.st_name < table->strings.size ? table->strings.data + raw.st_name : "",
        .damaged = raw.st_name >= table->strings.size,
        .name_offset = raw.st_name,
        .value = raw.st_value,
        .size = raw.st_size,
        .section = section,
        .type = ELF64_ST_TYPE(raw.st_info),
        .binding = ELF64_ST_BIND(raw.st_info),
        .visibility = ELF64_ST_VISIBILITY(raw.st_other),
        .defined = raw.st_shndx != SHN_UNDEF,
        .absolute = raw.st_shndx == SHN_ABS,
    };
}

static inline uint64_t symbol_place(const struct image *image, const struct symbol *symbol)
{
    const uint64_t value = symbol->value & image->address_mask;
    return image_is_object(image) ? ((uint64_t)symbol->section << SECTION_SHIFT) + value : value;
}

/* The table that relocations refer to. Those left by --emit-relocs are never read. */
static inline const struct symbol_table *bound_symbols(const struct image *image)
{
    return image_is_object(image) ? &image->symtab : &image->dynsym;
}

struct symbol_version {
    const char *name; /* NULL if there is none */
    bool is_default;
};

/* From the version table, or from the "@" in a name, where `*name_length` then stops. */
struct symbol_version symbol_version(const struct image *image, const struct symbol_table *table,
                                     size_t index, const char *name, size_t *name_length);

/* The letter that nm gives a symbol, or an object without one at `place`. */
char symbol_letter(const struct image *image, const struct symbol *symbol);
char place_letter(const struct image *image, uint64_t place);

bool image_has_symbol_starting(const struct image *image, const char *prefix);

#endif

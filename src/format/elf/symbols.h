/* Symbols of either ELF class. */
#ifndef ZTI_FORMAT_ELF_SYMBOLS_H
#define ZTI_FORMAT_ELF_SYMBOLS_H

#include "format/elf/elf_image.h"

struct elf_symbol {
    const char *name;
    uint64_t value, size;
    uint32_t section; /* 0 if undefined, absolute or common */
    uint8_t type, binding, visibility;
    bool defined, absolute;
    bool damaged; /* its name lies outside the string table, and is given as "" */
};

/* `index` is below the table's count. */
static inline struct elf_symbol symbol_at(const struct elf_image *image,
                                          const struct symbol_table *table, size_t index)
{
    Elf64_Sym raw;
    if (is_64(image)) {
        raw = ((const Elf64_Sym *)table->entries)[index];
    } else {
        const Elf32_Sym *narrow = (const Elf32_Sym *)table->entries + index;
        raw = (Elf64_Sym){narrow->st_name,  narrow->st_info,  narrow->st_other,
                          narrow->st_shndx, narrow->st_value, narrow->st_size};
    }
    uint32_t section = raw.st_shndx < SHN_LORESERVE ? raw.st_shndx : 0;
    if (raw.st_shndx == SHN_XINDEX && table->extended_sections)
        section = table->extended_sections[index];
    return (struct elf_symbol){
        .name = raw.st_name < table->strings.size ? table->strings.data + raw.st_name : "",
        .damaged = raw.st_name >= table->strings.size,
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

static inline uint64_t symbol_place(const struct elf_image *image, const struct elf_symbol *symbol)
{
    const uint64_t value = symbol->value & image->address_mask;
    return is_object(image) ? ((uint64_t)symbol->section << SECTION_SHIFT) + value : value;
}

/* The table that relocations refer to. Those left by --emit-relocs are never read. */
static inline const struct symbol_table *bound_symbols(const struct elf_image *image)
{
    return is_object(image) ? &image->symtab : &image->dynsym;
}

/* Says that a bound symbol will soon be read. Its number may be out of range. */
static inline void expect_symbol(const struct elf_image *image, size_t number)
{
    const struct symbol_table *table = bound_symbols(image);
    if (number < table->count)
        __builtin_prefetch((const char *)table->entries +
                           number * (is_64(image) ? sizeof(Elf64_Sym) : sizeof(Elf32_Sym)));
}

bool elf_walk_symbols(struct image *base, const struct symbol_walk *walk, zti_error *error);
struct span elf_bound_name(const struct image *base, uint32_t number);

/* Or else the segment; NULL if there is neither. */
const struct section *section_holding(const struct elf_image *image, uint64_t place);
char elf_letter_at(const struct image *base, uint64_t place);

#endif

/* Relocations in every format, as one record that can be looked up by place. For pointers.c. */
#ifndef ZTI_FORMAT_ELF_RELOCATIONS_H
#define ZTI_FORMAT_ELF_RELOCATIONS_H

#include "base/index.h"
#include "format/elf/elf_image.h"

struct relocation {
    uint64_t place;
    int64_t addend;
    uint32_t symbol, type;
    bool has_addend;
};

/* How r_info splits into a symbol and a type. */
enum info_format { INFO_32, INFO_64, INFO_64_TYPE_BYTE, INFO_MIPS64EL };

/* Relocated words lie close together, so most entries are found by the number of their word. */
struct word_map {
    uint64_t place;
    size_t count;
    unsigned shift;    /* of a word's size */
    uint32_t *entries; /* for each word, the number of its entry plus one, or 0 */
};

struct relocation_table {
    const void *entries; /* two or three words each: offset, info and perhaps addend */
    size_t count;
    unsigned words;
    enum info_format format;
    bool has_addends;
    uint64_t base, mask; /* turn an offset into a place */
    void *unpacked;      /* the entries, if they are ours to free */

    size_t first_symbolic;

    struct word_map map;
    size_t unmapped;
    struct index rest; /* of those: allocated at once, and filled at the first question */
    bool has_index;
};

bool elf_load_relocations(struct image *base, zti_error *error);
bool elf_load_calls(struct image *base, zti_error *error);
void relocations_free(struct elf_image *image);

/* False if nothing relocates `place`. */
bool relocation_find(const struct elf_image *image, uint64_t place, struct relocation *found);

/* The number of the word at `place`. It is past the map's count if the map has no such word. */
static inline uint64_t word_number(const struct word_map *map, uint64_t place)
{
    const uint64_t offset = place - map->place;
    return offset & ((1U << map->shift) - 1) ? UINT64_MAX : offset >> map->shift;
}

static inline uint64_t relocation_word(const struct relocation_table *table, size_t index,
                                       unsigned word)
{
    const size_t at = index * table->words + word;
    return table->format == INFO_32 ? ((const uint32_t *)table->entries)[at]
                                    : ((const uint64_t *)table->entries)[at];
}

static inline uint64_t relocation_place(const struct relocation_table *table, size_t index)
{
    return table->base + (relocation_word(table, index, 0) & table->mask);
}

static inline struct relocation relocation_at(const struct relocation_table *table, size_t index)
{
    const uint64_t info = relocation_word(table, index, 1);
    const uint64_t addend = table->has_addends ? relocation_word(table, index, 2) : 0;
    struct relocation relocation = {relocation_place(table, index), (int64_t)addend,
                                    (uint32_t)(info >> 32), (uint32_t)info, table->has_addends};
    if (table->format == INFO_32) {
        relocation.symbol = (uint32_t)ELF32_R_SYM(info);
        relocation.type = ELF32_R_TYPE(info);
        relocation.addend = (int32_t)addend;
    } else if (table->format == INFO_64_TYPE_BYTE) {
        relocation.type &= 0xff;
    } else if (table->format == INFO_MIPS64EL) {
        relocation.symbol = (uint32_t)info;
        relocation.type = (uint32_t)(info >> 56);
    }
    return relocation;
}

/* MIPS64 packs three types into r_info, as bytes that are not swapped; SPARC packs an addend. */
static inline enum info_format info_format_of(struct elf_identity identity)
{
    if (identity.elf_class == 32)
        return INFO_32;
    if (identity.machine == EM_MIPS)
        return identity.big_endian ? INFO_64_TYPE_BYTE : INFO_MIPS64EL;
    return identity.machine == EM_SPARCV9 ? INFO_64_TYPE_BYTE : INFO_64;
}

#endif

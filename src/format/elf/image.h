/*
 * One ELF file in memory, checked and open for questions.
 *
 * A "place" is an address in a linked file. In an object, which has no addresses, it is the
 * section's number times 2^32 plus the offset, so that the rest of zti need not care which it has.
 */
#ifndef ZTI_FORMAT_ELF_IMAGE_H
#define ZTI_FORMAT_ELF_IMAGE_H

#include "abi/target.h"
#include "base/index.h"
#include "base/vec.h"

#include <elf.h>

enum { SECTION_SHIFT = 32 };

/* A section or a loaded segment. `bytes` stops short of `size` where the rest is zeros. */
struct region {
    uint64_t place, size;
    struct span bytes;
    uint32_t type, flags; /* SHT_* and SHF_*, for segments too */
    uint32_t name, link, info;
    uint32_t relocations; /* in an object: the number of its table plus one, or 0 */
};

struct symbol_table {
    const void *entries; /* Elf32_Sym or Elf64_Sym, in the host's byte order */
    size_t count;
    struct span strings; /* ends with a NUL */
    const Elf32_Word *extended_sections;
    const Elf32_Half *versions;
};

struct relocation_table;

struct image {
    struct Elf *elf;
    struct span bytes;
    zti_module_kind kind;
    struct elf_identity identity;
    uint8_t osabi, abi_version;
    const struct architecture *architecture;
    uint64_t address_mask; /* drops the tag that HWASan keeps in the top byte */
    bool fixed_address;    /* not position-independent, so words need no relocation */
    VEC(struct region) sections, segments;
    size_t section_names;
    struct symbol_table symtab, dynsym;
    struct span dynamic, notes[4], interpreter;

    /* From the dynamic section. */
    string_vec needed, version_names, defined_versions;
    const char *soname, *rpath, *runpath;
    bool symbolic, no_default_paths;
    bool has_relr, has_signed_relr;

    VEC(struct relocation_table) tables;
    bool relocations_loaded;
};

bool image_open(struct image *image, struct span bytes, zti_error *error);
void image_close(struct image *image);

/* Whether a file that begins so is ELF for another machine. */
bool is_foreign_elf(struct span start, const zti_target *target);

/* The region that holds `place`, or NULL. */
const struct region *image_region(const struct image *image, uint64_t place);

/* The file's bytes from `place` to the end of its region. */
struct span image_bytes(const struct image *image, uint64_t place);

/* False if the place is not in the file. */
bool image_uint(const struct image *image, uint64_t place, unsigned size, uint64_t *value);

const char *image_section_name(const struct image *image, const struct region *section);

static inline bool image_is_object(const struct image *image)
{
    return image->kind == ZTI_MODULE_OBJECT;
}

static inline bool image_is_64(const struct image *image)
{
    return image->identity.elf_class == 64;
}

#endif

/* An open ELF file, as the files of this folder share it. */
#ifndef ZTI_FORMAT_ELF_ELF_IMAGE_H
#define ZTI_FORMAT_ELF_ELF_IMAGE_H

#include "format/elf/machines.h"
#include "format/image.h"

#include <elf.h>

/* A section, or a loaded segment described as one. */
struct section {
    uint64_t place, size;
    struct span bytes;
    uint32_t type, flags; /* SHT_* and SHF_* */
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

struct elf_image {
    struct image base; /* first, so that the seam's pointer converts back */
    struct Elf *elf;
    struct elf_identity identity;
    uint8_t osabi, abi_version;
    const struct machine *machine;
    uint64_t address_mask; /* drops the tag that HWASan keeps in the top byte */
    bool fixed_address;    /* not position-independent, so words need no relocation */
    bool has_stack_segment;
    VEC(struct section) sections, segments;
    size_t section_names;
    struct symbol_table symtab, dynsym;
    struct span dynamic, notes[4], interpreter;
    struct arena arena; /* for names without their versions, and the maps of relocations */

    /* From the dynamic section. */
    string_vec version_names;
    string_vec version_files; /* the library that is to define each, or NULL */
    bool has_relr, has_signed_relr;

    VEC(struct relocation_table) tables;
};

static inline const struct elf_image *as_elf(const struct image *base)
{
    return (const struct elf_image *)base;
}

static inline struct span ready(const struct elf_image *image, struct span bytes)
{
    return fetched(image->base.partial, bytes);
}

static inline bool is_object(const struct elf_image *image)
{
    return image_is_object(&image->base);
}

static inline bool is_64(const struct elf_image *image)
{
    return image->identity.elf_class == 64;
}

static inline unsigned word_size(const struct elf_image *image)
{
    return image->machine->pointer_size;
}

#endif

/* What kind of thing a section holds. */
#ifndef ZTI_FORMAT_ELF_SECTIONS_H
#define ZTI_FORMAT_ELF_SECTIONS_H

#include "format/format.h"

struct section_extent elf_section_at(const struct image *base, uint64_t place);
struct span elf_section_name(const struct image *base, size_t number);

#endif

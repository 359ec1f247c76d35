/* The two questions about pointers, answered from relocations or from the words themselves. */
#ifndef ZTI_FORMAT_ELF_POINTERS_H
#define ZTI_FORMAT_ELF_POINTERS_H

#include "format/format.h"

struct pointer elf_pointer_at(const struct image *base, uint64_t place);
struct pointer elf_distance_at(const struct image *base, uint64_t place);
size_t elf_addresses_from(const struct image *base, uint64_t place, struct section_extent section,
                          uint64_t *targets, size_t most);
bool elf_search_pointers(const struct image *base, const struct pointer_search *search);

#endif

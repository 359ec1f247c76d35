/* The two questions about pointers, answered from relocations or from the words themselves. */
#ifndef ZTI_FORMAT_ELF_POINTERS_H
#define ZTI_FORMAT_ELF_POINTERS_H

#include "format/image.h"

struct pointer elf_pointer_at(const struct image *base, uint64_t place);
struct pointer elf_distance_at(const struct image *base, uint64_t place);
bool elf_search_pointers(const struct image *base, const struct pointer_search *search);

#endif

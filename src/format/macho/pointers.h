/* What a pointer refers to, and the search for pointers. */
#ifndef ZTI_FORMAT_MACHO_POINTERS_H
#define ZTI_FORMAT_MACHO_POINTERS_H

#include "format/macho/macho_image.h"

bool macho_load_pointers(struct image *base, zti_error *error);
struct pointer macho_pointer_at(const struct image *base, uint64_t place);
bool macho_search_pointers(const struct image *base, const struct pointer_search *search);

#endif

/* What a pointer refers to, and the search for pointers. */
#ifndef ZTI_FORMAT_COFF_POINTERS_H
#define ZTI_FORMAT_COFF_POINTERS_H

#include "format/coff/coff_image.h"

struct pointer coff_pointer_at(const struct image *base, uint64_t place);
bool coff_search_pointers(const struct image *base, const struct pointer_search *search);

#endif

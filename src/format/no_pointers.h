/* For a format whose images are only names. Nothing then asks for a bound name or a letter. */
#ifndef ZTI_FORMAT_NO_POINTERS_H
#define ZTI_FORMAT_NO_POINTERS_H

#include "format/image.h"

bool load_no_pointers(struct image *image, zti_error *error);
struct pointer no_pointer_at(const struct image *image, uint64_t place);
bool search_no_pointers(const struct image *image, const struct pointer_search *search);

#endif

/* What kind of thing a section holds. */
#ifndef ZTI_FORMAT_MACHO_SECTIONS_H
#define ZTI_FORMAT_MACHO_SECTIONS_H

#include "format/macho/macho_image.h"

char macho_letter_at(const struct image *base, uint64_t place);
struct section_extent macho_section_at(const struct image *base, uint64_t place);

#endif

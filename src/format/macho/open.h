/* Opening a file: its load commands, and then the tables that name its imports. */
#ifndef ZTI_FORMAT_MACHO_OPEN_H
#define ZTI_FORMAT_MACHO_OPEN_H

#include "format/macho/macho_image.h"

bool macho_open(struct image *base, const struct image_input *input, zti_error *error);
void macho_close(struct image *base);

#endif

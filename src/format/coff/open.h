/* Opening a file: its sections and its tables, each checked against its size. */
#ifndef ZTI_FORMAT_COFF_OPEN_H
#define ZTI_FORMAT_COFF_OPEN_H

#include "format/coff/coff_image.h"

bool coff_open(struct image *base, const struct image_input *input, zti_error *error);
void coff_close(struct image *base);

#endif

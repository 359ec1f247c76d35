/* The options that an object passes to the linker. dllexport and hidden visibility are such. */
#ifndef ZTI_FORMAT_COFF_DIRECTIVES_H
#define ZTI_FORMAT_COFF_DIRECTIVES_H

#include "format/coff/coff_image.h"

bool coff_read_directives(struct coff_image *image, zti_error *error);

#endif

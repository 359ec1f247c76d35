/* An object's relocations. */
#ifndef ZTI_FORMAT_MACHO_RELOCATIONS_H
#define ZTI_FORMAT_MACHO_RELOCATIONS_H

#include "format/macho/macho_image.h"

/* Fills in the bindings, for the sections of data. */
bool read_relocations(struct macho_image *image, zti_error *error);

#endif

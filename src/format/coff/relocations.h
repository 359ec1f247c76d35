/* The three tables that make a word a pointer. */
#ifndef ZTI_FORMAT_COFF_RELOCATIONS_H
#define ZTI_FORMAT_COFF_RELOCATIONS_H

#include "format/coff/coff_image.h"

bool coff_load_relocations(struct image *base, zti_error *error);

#endif

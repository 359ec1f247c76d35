/* A pointer to an imported function leads to a thunk, which jumps through the import's slot. */
#ifndef ZTI_FORMAT_COFF_THUNKS_H
#define ZTI_FORMAT_COFF_THUNKS_H

#include "format/coff/coff_image.h"

/* The word that the code at `place` jumps through, or NO_PLACE if it is no such thunk. */
uint64_t slot_behind_thunk(const struct coff_image *image, uint64_t place);

#endif

/* Most PE/COFF files are for Microsoft's C++ ABI, whose RTTI has nothing in common with ours. */
#ifndef ZTI_FORMAT_COFF_MICROSOFT_H
#define ZTI_FORMAT_COFF_MICROSOFT_H

#include "format/coff/coff_image.h"

/* The name of that ABI if the file shows signs of it, else NULL. Plain C shows none. */
const char *coff_other_abi(struct image *base);

#endif

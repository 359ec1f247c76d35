/* A slot may lead to the linker's stand-in for a function, and not to the function. */
#ifndef ZTI_DECODE_VTABLE_STUBS_H
#define ZTI_DECODE_VTABLE_STUBS_H

#include "format/image.h"

/* The place of the pointer that the stub at `place` jumps through; NO_PLACE if it is no stub. */
uint64_t pointer_of_stub(const struct image *image, uint64_t place);

#endif

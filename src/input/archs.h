/* Which of Apple's architectures a file is for, without reading it all. */
#ifndef ZTI_INPUT_ARCHS_H
#define ZTI_INPUT_ARCHS_H

#include "format/slices.h"

/*
 * Gives those of a universal file, the one of a thin image, and else none. False for an image of
 * another format, beside which there is no need to look further.
 */
bool peek_at_archs(const char *path, struct slices *slices);

#endif

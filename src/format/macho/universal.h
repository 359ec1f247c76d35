/* A universal file: an image or an archive for each of several architectures. */
#ifndef ZTI_FORMAT_MACHO_UNIVERSAL_H
#define ZTI_FORMAT_MACHO_UNIVERSAL_H

#include "base/buffer.h"
#include "format/slices.h"

/* Java's classes have the same magic number, and then a version that is no count of slices. */
bool is_universal(struct span start);

bool universal_slices(struct span bytes, bool is_whole, struct slices *slices, zti_error *error);

void universal_write(struct buffer *out, const struct slices *slices);

#endif

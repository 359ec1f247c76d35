/* A stub as an image: a library with symbols, and no bytes. Its input must name an architecture. */
#ifndef ZTI_FORMAT_MACHO_STUB_FORMAT_H
#define ZTI_FORMAT_MACHO_STUB_FORMAT_H

#include "format/format.h"

extern const struct format stub_format;

#endif

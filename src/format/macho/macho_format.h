/* Mach-O, for which no library serves: LLVM's costs more to start than zti does to run. */
#ifndef ZTI_FORMAT_MACHO_MACHO_FORMAT_H
#define ZTI_FORMAT_MACHO_MACHO_FORMAT_H

#include "format/format.h"

extern const struct format macho_format;

#endif

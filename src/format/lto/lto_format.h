/*
 * An object built for link-time optimisation, as the symbols that it shows the linker. It holds no
 * data yet, and the optimiser may drop what it needs, so it can explain a failed link but cannot
 * predict one.
 */
#ifndef ZTI_FORMAT_LTO_LTO_FORMAT_H
#define ZTI_FORMAT_LTO_LTO_FORMAT_H

#include "format/format.h"

extern const struct format lto_format;

#endif

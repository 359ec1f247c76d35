/* Finding the type_info objects that no symbol names. The vptr gives each away. */
#ifndef ZTI_DECODE_DISCOVER_H
#define ZTI_DECODE_DISCOVER_H

#include "decode/decoder.h"

bool discover(struct decoder *decoder);

#endif

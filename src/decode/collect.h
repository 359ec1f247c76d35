/* Taking from the symbols what has to do with RTTI: type_info, names and vtables. */
#ifndef ZTI_DECODE_COLLECT_H
#define ZTI_DECODE_COLLECT_H

#include "decode/decoder.h"

bool take_symbols(struct decoder *decoder);

#endif

/* The last stage: every vtable, VTT and construction vtable, with its entries. */
#ifndef ZTI_DECODE_VTABLES_H
#define ZTI_DECODE_VTABLES_H

#include "decode/decoder.h"

bool read_vtables(struct decoder *decoder);

#endif

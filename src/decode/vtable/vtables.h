/*
 * The last stage: every vtable, VTT and construction vtable, with its entries.
 *
 *     sites.c     finds where the groups are       measure.c  bounds those that have no size
 *     tables.c    splits a group into its tables   seams.c    tells null functions from offsets
 *     entries.c   makes the entries                vtt.c      does the same for VTTs
 */
#ifndef ZTI_DECODE_VTABLE_VTABLES_H
#define ZTI_DECODE_VTABLE_VTABLES_H

#include "decode/decoder.h"

bool read_vtables(struct decoder *decoder);

#endif

/*
 * A VTT lists the address points that the constructors of a class with virtual bases use: its own
 * vtable's first, and among the rest, those of a construction vtable for each base that has virtual
 * bases. So it also tells what a construction vtable with no symbol is for.
 */
#ifndef ZTI_DECODE_VTABLE_VTT_H
#define ZTI_DECODE_VTABLE_VTT_H

#include "decode/vtable/survey.h"

/* Finds the VTTs that have no symbol or no size, and claims the construction vtables of all. */
bool find_vtts(struct survey *survey);

/* Once every site has its record. */
bool read_vtts(struct survey *survey);

#endif

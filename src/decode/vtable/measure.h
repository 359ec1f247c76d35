/* The start and end of a group that has no symbol, or whose symbol has no size. */
#ifndef ZTI_DECODE_VTABLE_MEASURE_H
#define ZTI_DECODE_VTABLE_MEASURE_H

#include "decode/vtable/survey.h"

/* Takes in all that surely belongs to it. One that proves to be no vtable is left empty. */
bool measure_site(struct survey *survey, struct site *site);

/* Once all have been measured: the zeros that follow it. */
bool take_null_functions(struct survey *survey, struct site *site);

#endif

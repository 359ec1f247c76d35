/* Where the module's groups are: at their symbols, or else around a pointer to their type_info. */
#ifndef ZTI_DECODE_VTABLE_SITES_H
#define ZTI_DECODE_VTABLE_SITES_H

#include "decode/vtable/survey.h"

/* A site that has no size is left reaching to the next landmark. Some may prove to be nothing. */
bool find_sites(struct survey *survey);

#endif

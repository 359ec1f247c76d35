/* Which archive members a link takes. What the others leave undefined does no harm. */
#ifndef ZTI_LINK_EXTRACTION_H
#define ZTI_LINK_EXTRACTION_H

#include "link/world.h"

/* Sets `left_out`. With no object to start from, every member counts as taken. */
bool mark_left_out(struct world *world, zti_error *error);

#endif

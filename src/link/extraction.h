/* Which archive members a link takes. What the others leave undefined does no harm. */
#ifndef ZTI_LINK_EXTRACTION_H
#define ZTI_LINK_EXTRACTION_H

#include "link/link_map.h"

/* Sets `left_out`. With no object to start from, every member counts as taken. */
bool mark_left_out(struct link_map *map, zti_error *error);

#endif

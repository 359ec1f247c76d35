/* From the changes as they were found to the changes as they are handed out. */
#ifndef ZTI_JOBS_DIFF_ORDER_H
#define ZTI_JOBS_DIFF_ORDER_H

#include "jobs/diff/comparison.h"

/* In order of symbol, with `allowed` and `leader` set. NULL if memory ran out. */
zti_change *order_changes(struct comparison *comparison, zti_strings allow);

#endif

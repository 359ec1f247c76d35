/* What is compared of a symbol, and of the fields of a type_info. */
#ifndef ZTI_JOBS_DIFF_ASPECTS_H
#define ZTI_JOBS_DIFF_ASPECTS_H

#include "jobs/diff/comparison.h"

/* Both are for a pair with two sides. */
void compare_linkage(struct comparison *comparison, struct pair *pair);
void compare_fields(struct comparison *comparison, struct pair *pair);

#endif

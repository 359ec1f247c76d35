/* The entries of a vtable, in two files. */
#ifndef ZTI_JOBS_DIFF_VTABLES_H
#define ZTI_JOBS_DIFF_VTABLES_H

#include "jobs/diff/comparison.h"

/* For a pair with entries on both sides. */
void compare_vtables(struct comparison *comparison, struct pair *pair);

#endif

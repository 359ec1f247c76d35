/* The functions of two tables: which moved, came, went or were overridden. */
#ifndef ZTI_JOBS_DIFF_SLOTS_H
#define ZTI_JOBS_DIFF_SLOTS_H

#include "jobs/diff/comparison.h"
#include "jobs/diff/tables.h"

/* Whether each slot has the same symbol in both, or none in either. */
bool same_slots(const struct table tables[2], bool nameless_is_any);

/* True if some slot kept its place and got another function. */
bool compare_slots(struct comparison *comparison, struct pair *pair, const struct table tables[2]);

#endif

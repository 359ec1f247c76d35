/* Which records of two files are to be compared, and with which. */
#ifndef ZTI_JOBS_DIFF_PAIRS_H
#define ZTI_JOBS_DIFF_PAIRS_H

#include "jobs/diff/comparison.h"

/* The bits of enum recorded that hold for all of the file. */
unsigned recorded_by(const zti_file *file);

/* Fills in the symbols and pairs of the current slice. False if memory ran out. */
bool pair_up(struct comparison *comparison);

#endif

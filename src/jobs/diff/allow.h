/* The changes that the user accepts. */
#ifndef ZTI_JOBS_DIFF_ALLOW_H
#define ZTI_JOBS_DIFF_ALLOW_H

#include "base/error.h"

/* Sets `allowed`. `target` may be NULL. False if memory ran out. */
bool allow_changes(zti_strings allow, const zti_target *target, zti_change *changes, size_t count);

#endif

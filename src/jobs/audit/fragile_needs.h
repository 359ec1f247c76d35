/* Needs that the files meet, if they are linked or loaded in a way that the files do not show. */
#ifndef ZTI_JOBS_AUDIT_FRAGILE_NEEDS_H
#define ZTI_JOBS_AUDIT_FRAGILE_NEEDS_H

#include "jobs/audit/diagnosis.h"

/* Each is a warning. */
bool report_fragile_needs(struct diagnosis *diagnosis, zti_error *error);

#endif

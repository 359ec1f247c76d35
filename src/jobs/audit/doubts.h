/* Needs that the files meet, if they are linked or loaded in a way that the files do not show. */
#ifndef ZTI_JOBS_AUDIT_DOUBTS_H
#define ZTI_JOBS_AUDIT_DOUBTS_H

#include "jobs/audit/inquiry.h"

/* Each is a warning. */
bool report_doubts(struct scene *scene, zti_error *error);

#endif

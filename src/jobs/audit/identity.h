/* What is defined twice in one process: a type, or the runtime itself. */
#ifndef ZTI_JOBS_AUDIT_IDENTITY_H
#define ZTI_JOBS_AUDIT_IDENTITY_H

#include "jobs/report.h"
#include "link/link_map.h"

bool check_identities(struct link_map *map, struct report *report, zti_error *error);

#endif

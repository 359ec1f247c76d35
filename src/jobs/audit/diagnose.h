/* What a link or a process leaves undefined. */
#ifndef ZTI_JOBS_AUDIT_DIAGNOSE_H
#define ZTI_JOBS_AUDIT_DIAGNOSE_H

#include "jobs/report.h"
#include "link/resolve.h"

/*
 * Reports each unmet need and missing library. The fundamental types that a support object would
 * cure go into `gap`; when `mending`, that is all that is said of them.
 */
bool diagnose(struct link_map *map, struct report *report, struct type_set *gap, bool mending,
              zti_error *error);

#endif

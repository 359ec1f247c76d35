#ifndef ZTI_JOBS_AUDIT_TRUST_H
#define ZTI_JOBS_AUDIT_TRUST_H

#include "jobs/report.h"
#include "link/link_map.h"

/* A note for each library of the target's system that RTTI comes from, and this disk lacks. */
bool report_unseen_libraries(const struct link_map *map, struct report *report, zti_error *error);

#endif

/* Which libraries an audit could not read, so that its verdict claims no more than it saw. */
#ifndef ZTI_JOBS_AUDIT_UNJUDGED_H
#define ZTI_JOBS_AUDIT_UNJUDGED_H

#include "jobs/report.h"
#include "link/link_map.h"

/*
 * A note for each library of the target's system that RTTI comes from, and this disk lacks. A
 * warning for each other that it lacks, and that may be the system's.
 */
bool report_unseen_libraries(const struct link_map *map, struct report *report, zti_error *error);

/* Names the files in folders that lack both the cache's architecture and each of `archs`. */
void report_passed_over(const struct file_cache *cache, const struct slices *archs,
                        struct report *report);

#endif

/* What a link or a process leaves undefined. */
#ifndef ZTI_JOBS_AUDIT_DIAGNOSE_H
#define ZTI_JOBS_AUDIT_DIAGNOSE_H

#include "jobs/audit/diagnosis.h"

/*
 * Reports each unmet need and missing library. The fundamental types that a support object would
 * cure go into `gap`; when `mending`, that is all that is said of them.
 */
bool diagnose(struct link_map *map, struct report *report, struct type_set *gap, bool mending,
              zti_error *error);

/* The same for a link that has been run, of which it reports only what the log names. */
bool diagnose_linker_run(struct link_map *map, const struct linker_run *linker_run,
                         struct report *report, bool mending, zti_error *error);

/* Adds the error that `file` has no C++ runtime. */
void report_no_runtime(struct link_map *map, struct report *report, const char *file);

#endif

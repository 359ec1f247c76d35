/* Explaining a failed link from the files that the linker really opened. */
#ifndef ZTI_JOBS_LINK_EXPLAIN_FAILURE_H
#define ZTI_JOBS_LINK_EXPLAIN_FAILURE_H

#include "jobs/link/probe.h"

/* With `would_mend`, nothing is said of the fundamental types that the runtime lacks. */
bool explain_failed_link(struct link_job *job, const struct probe_result *probe, bool would_mend,
                         zti_error *error);

#endif

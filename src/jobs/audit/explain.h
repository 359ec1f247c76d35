/* Why one type_info is undefined, and what to do about it. */
#ifndef ZTI_JOBS_AUDIT_EXPLAIN_H
#define ZTI_JOBS_AUDIT_EXPLAIN_H

#include "jobs/report.h"
#include "link/evidence.h"

struct inquiry {
    const struct link_map *map;
    struct report *report;
    const struct occurrence *need;
    const struct evidence *evidence;
    const char *gap_command; /* writes the fundamental types that are missing */
};

/* Gives the code, the message and the cure. */
zti_finding explain(const struct inquiry *inquiry);
zti_finding explain_no_runtime(void);

/* The code of X, if the need is for X, X* or X const*; else NULL. */
const char *needed_code(const struct occurrence *need);

/* Whether the type is fundamental, or the standard library's. */
bool is_runtimes_job(const struct occurrence *need);

/* Whether it is the runtime's job, and no runtime is linked. */
bool lacks_runtime(const struct link_map *map, const struct occurrence *need);

#endif

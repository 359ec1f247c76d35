/* Why one type_info is undefined, and what to do about it. */
#ifndef ZTI_RTTI_EXPLAIN_H
#define ZTI_RTTI_EXPLAIN_H

#include "link/evidence.h"
#include "rtti/report.h"

struct inquiry {
    const struct world *world;
    struct report *report;
    const struct holding *need;
    const struct evidence *evidence;
    const char *gap_command; /* writes the fundamental types that are missing */
};

/* Gives the code, the message and the cure. */
zti_finding explain(const struct inquiry *inquiry);
zti_finding explain_no_runtime(void);

/* The code of X, if the need is for X, X* or X const*; else NULL. */
const char *needed_code(const struct holding *need);

/* Whether the type is fundamental, or the standard library's. */
bool is_runtimes_job(const struct holding *need);

/* Whether it is the runtime's job, and no runtime is linked. */
bool lacks_runtime(const struct world *world, const struct holding *need);

#endif

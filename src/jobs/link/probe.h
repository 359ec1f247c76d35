/* Making a failed link say exactly what it lacks, and which files it opened. */
#ifndef ZTI_JOBS_LINK_PROBE_H
#define ZTI_JOBS_LINK_PROBE_H

#include "jobs/link/attempt.h"

struct probe_result {
    struct outcome outcome;
    struct span log;       /* the probe's messages; the first attempt's if those tell more */
    struct type_set types; /* the fundamental ones that it lacks */
    bool lacks_others;     /* a class's type_info, or a vtable */
};

/* Whether the messages of a failed link may be about RTTI. No locale translates these words. */
bool may_concern_rtti(struct span messages);

/* Without `job->driver`, it only reads the first attempt's messages. */
bool probe_link(struct link_job *job, struct probe_result *result, zti_error *error);
void probe_free(struct probe_result *result);

#endif

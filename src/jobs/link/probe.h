/* Making a failed link say exactly what it lacks, and which files it opened. */
#ifndef ZTI_JOBS_LINK_PROBE_H
#define ZTI_JOBS_LINK_PROBE_H

#include "jobs/link/attempt.h"

#define PROBE_OUTPUT "probe" /* GCC starts the names of the objects that it keeps with this */

struct probe_result {
    struct outcome outcome;
    struct span log;       /* the probe's messages; the first attempt's if those tell more */
    struct type_set types; /* the fundamental ones that it lacks */
    bool lacks_others;     /* a class's type_info, or a vtable */
};

/* Whether the messages of a failed link may be about RTTI. No locale translates these words. */
bool may_concern_rtti(struct span messages);

/*
 * Without `job->driver`, it only reads the first attempt's messages.
 * `keeps_objects` leaves what the command compiles in the scratch folder.
 */
bool probe_link(struct link_job *job, bool keeps_objects, struct probe_result *result,
                zti_error *error);
void probe_free(struct probe_result *result);

/* Adds the words that, at the end of the command, have it keep its objects. */
bool add_keeping_objects(struct link_job *job, string_vec *words, zti_error *error);

#endif

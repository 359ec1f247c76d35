/* Linking again with the type_info that was missing, unless that would make two types of one. */
#ifndef ZTI_JOBS_LINK_MEND_H
#define ZTI_JOBS_LINK_MEND_H

#include "jobs/link/attempt.h"

struct mending {
    bool is_done;       /* if so, `job->outcome` is now the mended link's */
    bool is_explained;  /* it was refused, and the report says why */
    const char *caveat; /* of a link that was mended */
    const char *error;  /* of the link with the types added, if that failed too */
};

/* Unless it is done, the output file is left as the command itself makes it. */
bool mend(struct link_job *job, const struct type_set *types, struct mending *mending,
          zti_error *error);

/* Adds `finding`, as a runtime-gap in the output file, for each of the types. */
void report_gap(struct link_job *job, const struct type_set *types, zti_finding finding);

#endif

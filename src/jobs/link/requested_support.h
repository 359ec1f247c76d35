/* Support that a link is given before it is tried, whether or not it turns out to need it. */
#ifndef ZTI_JOBS_LINK_REQUESTED_SUPPORT_H
#define ZTI_JOBS_LINK_REQUESTED_SUPPORT_H

#include "jobs/link/attempt.h"

/* Puts in `job->added` what the options `types` and `share` ask for. */
bool add_requested_support(struct link_job *job, zti_error *error);

/* Writes that support as the command's output: the shared library, or else an object. */
bool write_support_only(struct link_job *job, zti_error *error);

#endif

/* The runs of a link's command. */
#ifndef ZTI_JOBS_LINK_ATTEMPT_H
#define ZTI_JOBS_LINK_ATTEMPT_H

#include "jobs/link/job.h"

/* Runs the link as the user would have, with `job->added`. */
bool attempt_link(struct link_job *job, struct outcome *outcome, zti_error *error);

/* Runs it in the C locale, with more words after its own. */
bool attempt_with(struct link_job *job, zti_strings after, struct outcome *outcome,
                  zti_error *error);

/* Removes what an attempt that is not to stand has made. */
void discard_output(const struct link_job *job);

/* Runs the command's compiler and general flags on other `words`, and fails if it does. */
bool run_compiler(struct link_job *job, const string_vec *words, zti_error *error);

/* The line of a failed attempt's messages that says most. */
const char *first_error(struct arena *arena, const struct outcome *outcome);

#endif

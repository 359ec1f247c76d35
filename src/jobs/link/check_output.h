/* A link can succeed, and leave to the loader a type_info that it will not find. */
#ifndef ZTI_JOBS_LINK_CHECK_OUTPUT_H
#define ZTI_JOBS_LINK_CHECK_OUTPUT_H

#include "jobs/link/attempt.h"

/*
 * Adds to `types` the fundamental types that the output, or a library that it is linked against,
 * will not find. It starts no process unless one of them needs a type that some runtimes lack.
 * With `seeks_classes`, it also warns of a class that is in a library that the link has forgotten.
 */
bool check_output(struct link_job *job, bool seeks_classes, struct type_set *types,
                  zti_error *error);

#endif

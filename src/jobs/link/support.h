/* The type_info that a link is given, in a form that its compiler takes. */
#ifndef ZTI_JOBS_LINK_SUPPORT_H
#define ZTI_JOBS_LINK_SUPPORT_H

#include "jobs/link/attempt.h"

/* What the link is for. The host's stands in for a target that zti does not know. */
struct link_target {
    zti_target target;
    bool takes_object; /* else it takes C */
};

/* These need `job->driver`. */
bool find_link_target(struct link_job *job, struct link_target *found, zti_error *error);

/* Writes the types to the scratch folder, and adds to `words` what brings them into a link. */
bool write_support(struct link_job *job, const struct link_target *target, zti_emit_options options,
                   string_vec *words, zti_error *error);

/* Asks zti_find_gap, for this command's compiler and flags, and adds the answer to `types`. */
bool find_runtime_gap(struct link_job *job, zti_fix_options options, struct type_set *types,
                      zti_error *error);

#endif

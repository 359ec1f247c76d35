/* Why something that is the runtime's or the standard library's to define is undefined. */
#ifndef ZTI_JOBS_AUDIT_EXPLAIN_RUNTIME_H
#define ZTI_JOBS_AUDIT_EXPLAIN_RUNTIME_H

#include "jobs/audit/diagnosis.h"

/* Whether it is the runtime's job, and no runtime is linked. */
bool lacks_runtime(const struct link_map *map, const struct need *need);
zti_finding explain_no_runtime(const struct diagnosis *diagnosis);

/* `present` has the symbol, if a log names what the runtime here does not lack; else NULL. */
zti_finding explain_runtime_gap(const struct unmet_need *unmet,
                                const struct loaded_module *present);
zti_finding with_gap_cure(const struct diagnosis *diagnosis, zti_finding finding);

/* Sets `diagnosis->standard_libraries`. */
void find_standard_libraries(struct diagnosis *diagnosis);

/* Whether the class belongs to another standard library than the link's. */
bool is_of_other_library(const struct unmet_need *unmet);
zti_finding explain_other_library(const struct unmet_need *unmet);

static inline bool is_in_runtime(const struct loaded_module *loaded)
{
    return loaded->role == ROLE_RUNTIME || module_of(loaded)->holds_runtime;
}

#endif

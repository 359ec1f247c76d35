/* A library has what is undefined, but is too early on the link line, or not on it. */
#ifndef ZTI_JOBS_AUDIT_EXPLAIN_ORDER_H
#define ZTI_JOBS_AUDIT_EXPLAIN_ORDER_H

#include "jobs/audit/diagnosis.h"

/* Whether a linker that reads its line once would pass `provider` by. */
bool is_too_early(const struct unmet_need *unmet, const struct loaded_module *provider);
zti_finding explain_order(const struct diagnosis *diagnosis, const struct loaded_module *provider,
                          const struct loaded_module *user);

/* A library that is not in the link has it. */
zti_finding explain_unlinked(const struct diagnosis *diagnosis, const struct need *need,
                             const struct unlinked_library *unlinked);

#endif

/* Why one type_info or vtable is undefined, and what to do about it. */
#ifndef ZTI_JOBS_AUDIT_EXPLAIN_H
#define ZTI_JOBS_AUDIT_EXPLAIN_H

#include "jobs/audit/inquiry.h"

/* These give the code, the message and the cure. */
zti_finding explain(const struct inquiry *inquiry);

/* `provider` has it, and a linker that reads its line once has passed it by. */
zti_finding explain_order(const struct scene *scene, const struct loaded_module *provider,
                          const struct loaded_module *user);

/* A library that is not in the link has it. */
zti_finding explain_offer(const struct scene *scene, const struct need *need,
                          const struct offer *offer);

/* Says whose and what the need is, and adds the finding. */
void report_need(const struct scene *scene, const struct need *need, zti_finding finding);

#endif

/* Why one type_info or vtable is undefined, and what to do about it. */
#ifndef ZTI_JOBS_AUDIT_EXPLAIN_H
#define ZTI_JOBS_AUDIT_EXPLAIN_H

#include "jobs/audit/diagnosis.h"

/* Gives the code, the message and the cure. */
zti_finding explain(const struct unmet_need *unmet);

/* Says whose and what the need is, and adds the finding. */
zti_severity report_need(const struct diagnosis *diagnosis, const struct need *need,
                         zti_finding finding);

#endif

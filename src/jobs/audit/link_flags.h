/* What the flags of the user's link command do to a need that the files leave unmet. */
#ifndef ZTI_JOBS_AUDIT_LINK_FLAGS_H
#define ZTI_JOBS_AUDIT_LINK_FLAGS_H

#include "jobs/audit/diagnosis.h"

/* Whether the linker reads its line once, as GNU ld and gold do. */
bool minds_order(const struct diagnosis *diagnosis);

/* Sets `is_unneeded`, if the user named a link that has --as-needed. */
bool find_unneeded_libraries(struct diagnosis *diagnosis, zti_error *error);

/* If the link may drop all that has the need, lowers the finding and gives the flag that does so.
 */
const char *soften_by_flags(const struct diagnosis *diagnosis, const struct need *need,
                            zti_finding *finding);

/* Fails an audit if a finding that `flag` lowered was still reported as more than a note. */
void refuse_to_guess(const struct diagnosis *diagnosis, const char *flag, zti_severity severity);

#endif

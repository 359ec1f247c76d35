/* What the flags of the user's link command do to a need that the files leave unmet. */
#ifndef ZTI_JOBS_AUDIT_LINK_FLAGS_H
#define ZTI_JOBS_AUDIT_LINK_FLAGS_H

#include "jobs/audit/diagnosis.h"

/* As the compiler leaves it for the user's files, which come before its own libraries. */
bool links_as_needed(const struct driver *driver);

/* Whether the linker reads its line once, as GNU ld and gold do. */
bool minds_order(const struct diagnosis *diagnosis);

/* Sets `is_unneeded`, if the user named a link that has --as-needed. */
bool find_unneeded_libraries(struct diagnosis *diagnosis, zti_error *error);

/*
 * Lowers the finding and gives true, if the link may drop all that has the need. Where only the
 * linker can tell, an audit fails too.
 */
bool soften_by_flags(const struct diagnosis *diagnosis, const struct need *need,
                     zti_finding *finding);

#endif

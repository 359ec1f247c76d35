/* Why a module holds a type: for itself alone, for the standard library, or to compare it. */
#ifndef ZTI_JOBS_AUDIT_IDENTITY_USAGE_H
#define ZTI_JOBS_AUDIT_IDENTITY_USAGE_H

#include "jobs/audit/identity/process.h"

/* Whether the copy is in a linked module, and of a type that another module could name too. */
bool is_shareable(struct process *process, const struct occurrence *copy);

/* Whether the standard library made the type_info for its own ends, as std::function does. */
bool is_incidental(struct process *process, const struct occurrence *copy);

/* False if two type_info objects cannot describe one type, since their kinds or bases differ. */
bool have_same_shape(const zti_typeinfo *a, const zti_typeinfo *b);

#endif

/* Knowing zti's own C, version scripts and lists again. */
#ifndef ZTI_JOBS_FIX_EARLIER_TEXT_H
#define ZTI_JOBS_FIX_EARLIER_TEXT_H

#include "abi/set.h"

/* Adds the types that `text` names. It is ours if zti would write each of its lines for them. */
bool take_types_of_text(struct type_set *types, struct span text, bool *is_ours, zti_error *error);

#endif

/* What is defined twice in one process: a type, or the runtime itself. */
#ifndef ZTI_RTTI_IDENTITY_H
#define ZTI_RTTI_IDENTITY_H

#include "link/world.h"
#include "rtti/report.h"

bool check_identities(struct world *world, struct report *report, zti_error *error);

#endif

/* What the other symbols of a class say about why its type_info is missing. */
#ifndef ZTI_LINK_EVIDENCE_H
#define ZTI_LINK_EVIDENCE_H

#include "link/resolve.h"

/* Each is the first party that shows it, or NULL. */
struct evidence {
    const struct party *defines_vtable;
    const struct party *needs_vtable;
    const struct party *defines_member; /* out of line, so it is where the class is implemented */
};

/* Fills in one for each need. */
bool gather_evidence(struct world *world, const holding_vec *needs, struct evidence *evidence,
                     zti_error *error);

#endif

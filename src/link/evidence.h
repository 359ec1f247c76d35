/* What the other symbols of a class say about why its type_info is missing. */
#ifndef ZTI_LINK_EVIDENCE_H
#define ZTI_LINK_EVIDENCE_H

#include "link/resolve.h"

/* Each is the first module that shows it, or NULL. */
struct evidence {
    const struct loaded_module *defines_vtable;
    const struct loaded_module *needs_vtable;
    const struct loaded_module
        *defines_member; /* out of line, so it is where the class is implemented */
};

/* Fills in one for each need. */
bool gather_evidence(struct link_map *map, const occurrence_vec *needs, struct evidence *evidence,
                     zti_error *error);

#endif

/* Libraries that could define what a link lacks, though it did not get it from them. */
#ifndef ZTI_LINK_UNLINKED_H
#define ZTI_LINK_UNLINKED_H

#include "link/needs.h"

struct unlinked_library {
    const char *path; /* NULL if no library has the symbol */
    const char *name; /* for -l, where that finds this very file */
    bool is_on_line;  /* an archive that zti cannot read, but for its index */
};

/*
 * Fills in a library for each need, from the archives among the `unread` inputs, and then from the
 * libraries in `folders` that are not in the link. A file that cannot be read is passed over.
 */
bool find_unlinked_libraries(struct link_map *map, const need_vec *needs, zti_strings unread,
                             zti_strings folders, struct unlinked_library *unlinked,
                             zti_error *error);

#endif

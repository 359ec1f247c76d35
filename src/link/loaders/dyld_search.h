/* Where dyld finds a library, and where an SDK keeps the stub of one that is not on the disk. */
#ifndef ZTI_LINK_LOADERS_DYLD_SEARCH_H
#define ZTI_LINK_LOADERS_DYLD_SEARCH_H

#include "link/loaders/library_search.h"

const char *dyld_find(struct library_search *search, const struct loaded_module *requester,
                      const char *name);
const char *dyld_find_in_system(struct library_search *search,
                                const struct loaded_module *requester, const char *name);

/* Whether macOS keeps it in the shared cache. */
bool dyld_is_always_present(const char *name);

bool dyld_is_relative(const char *name);

#endif

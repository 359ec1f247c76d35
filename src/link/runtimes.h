/* Telling the C++ runtimes apart. */
#ifndef ZTI_LINK_RUNTIMES_H
#define ZTI_LINK_RUNTIMES_H

#include "link/resolve.h"

struct runtime_family {
    const char *name;
    bool compares_addresses; /* of type names, where libstdc++ compares the strings */
};

/* The runtime that `loaded` holds. */
const struct runtime_family *runtime_family_of(const struct link_map *map,
                                               const struct loaded_module *loaded);

/* The family of some runtime in the link map that compares addresses, or NULL. */
const struct runtime_family *address_comparing_runtime(const struct link_map *map);

#endif

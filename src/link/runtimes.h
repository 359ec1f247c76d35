/* Telling the C++ runtimes apart, and which of them a module runs on, if any. */
#ifndef ZTI_LINK_RUNTIMES_H
#define ZTI_LINK_RUNTIMES_H

#include "link/resolve.h"

struct runtime_family {
    const char *name;
    bool compares_addresses; /* of type names, where libstdc++ compares the strings */
    bool casts_by_object;    /* dynamic_cast compares the addresses of the type_info objects */
};

/* The runtime that `loaded` holds. */
const struct runtime_family *runtime_family_of(const struct link_map *map,
                                               const struct loaded_module *loaded);

/* The family that a module's dependencies name, or NULL. */
const struct runtime_family *linked_family(const struct module *module);

/*
 * The module whose runtime `user` ends up with, or NULL. One that holds a runtime has another's
 * if the loader merges the two.
 */
const struct loaded_module *runtime_of(const struct link_map *map,
                                       const struct loaded_module *user);

/* The family of some runtime in the link map that compares addresses, or NULL. */
const struct runtime_family *address_comparing_runtime(const struct link_map *map);

/* Whether the objects have no main, and bring what only a runtime usually defines. */
bool looks_freestanding(const struct link_map *map, bool *answer, zti_error *error);

#endif

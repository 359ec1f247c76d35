/*
 * Who sees whom. A module's needs are bound when it is loaded: first in the global scope as it is
 * then, and next in the local scope of the plug-in that brought the module in.
 */
#ifndef ZTI_LINK_SCOPE_H
#define ZTI_LINK_SCOPE_H

#include "link/definitions.h"

/* Of all the modules so far, which are those that the process starts with. */
bool open_global_scope(struct link_map *map, zti_error *error);

/* Fills in the newest local scope, once the plug-in's dependencies are loaded. */
bool fill_local_scope(struct link_map *map, struct loaded_module *plugin, zti_error *error);

bool is_in_scope_of(const struct link_map *map, const struct loaded_module *provider,
                    const struct loaded_module *user);

typedef bool definition_test(const struct link_map *map, const struct occurrence *definition,
                             const struct occurrence *reference);

/* The first definition of the reference's symbol that passes, or NULL. */
const struct occurrence *search_scopes(const struct link_map *map,
                                       const struct occurrence *reference,
                                       definition_test *accepts);

#endif

/*
 * Who sees whom. A module's needs are bound when it is loaded: first in the global scope as it is
 * then, and next in the local scope of the plug-in that brought the module in.
 */
#ifndef ZTI_LINK_SCOPE_H
#define ZTI_LINK_SCOPE_H

#include "link/definitions.h"

/* Modules that join from now on belong to a new scope. */
bool open_scope(struct link_map *map, zti_error *error);

/* These give the newest scope its members, once their dependencies are loaded. */
bool fill_first_scope(struct link_map *map, zti_error *error);
bool fill_plugin_scope(struct link_map *map, struct loaded_module *plugin, enum opening opening,
                       zti_error *error);

bool is_in_scope_of(const struct link_map *map, const struct loaded_module *provider,
                    const struct loaded_module *user);

typedef bool definition_test(const struct occurrence *definition,
                             const struct occurrence *reference);

/* The first definition of the reference's symbol that passes, or NULL. */
const struct occurrence *search_scopes(const struct link_map *map,
                                       const struct occurrence *reference,
                                       definition_test *accepts);

#endif

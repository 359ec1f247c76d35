/*
 * What the loaders of glibc, musl and Android have in common: one namespace, in which the first
 * definition of a symbol takes the place of all the others.
 */
#ifndef ZTI_LINK_LOADERS_SYSTEM_V_H
#define ZTI_LINK_LOADERS_SYSTEM_V_H

#include "link/scope.h"

#define EXPORT_THE_TYPE                                                                            \
    "export the type: mark it __attribute__((visibility(\"default\"))), and let _ZTI*, _ZTS*, "    \
    "_ZTV* and _ZTT* through any version script"
#define EXPORT_FROM_PROGRAM                                                                        \
    "link the program with -rdynamic, and keep the type's visibility default"
#define KEY_FUNCTION_IN_ONE_LIBRARY                                                                \
    "keep the type exported, and have one shared library define it: give a class a key function "  \
    "there, and link its users against that"

/* Whether a module uses its own copy, whatever else is loaded. */
bool binds_locally(const struct occurrence *copy);

bool defines_version(const struct loaded_module *loaded, const char *version);

/* What a reference with no version accepts. */
definition_test is_default_export;

/* The loaders differ in which versions they accept. */
const struct occurrence *system_v_bind(const struct link_map *map,
                                       const struct occurrence *reference,
                                       definition_test *accepts);

const struct occurrence *system_v_identity(const struct link_map *map,
                                           const struct occurrence *copy);

struct split_cause system_v_explain_split(const struct link_map *map, struct arena *arena,
                                          const struct occurrence *first,
                                          const struct occurrence *second);

extern const struct loader_cures system_v_cures;

#endif

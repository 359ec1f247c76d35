/*
 * What the loaders of glibc, musl and Android have in common: one namespace, in which the first
 * definition of a symbol takes the place of all the others.
 */
#ifndef ZTI_LINK_LOADERS_SYSTEM_V_H
#define ZTI_LINK_LOADERS_SYSTEM_V_H

#include "link/scope.h"

/* Whether a module uses its own copy, whatever else is loaded. */
bool binds_locally(const struct occurrence *copy);

struct split_cause system_v_explain_split(struct arena *arena, const struct occurrence *first,
                                          const struct occurrence *second);

extern const struct loader_cures system_v_cures;

#endif

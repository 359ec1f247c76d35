/* Symbol resolution in a world: which definition answers a need. */
#ifndef ZTI_LINK_RESOLVE_H
#define ZTI_LINK_RESOLVE_H

#include "link/world.h"

typedef VEC(struct holding) holding_vec;

/* Lists the definitions by symbol. */
bool world_index(struct world *world, zti_error *error);

/* Reads every module in full, so that hidden copies show. Earlier holdings become invalid. */
bool world_deepen(struct world *world, zti_error *error);

/* The first definition of `symbol`, visible or not; `next` leads to the others. */
const struct holding *definitions_of(const struct world *world, const char *symbol);

/* Whether `definition` would answer `need`, if their versions agreed. */
bool is_visible_to(const struct world *world, const struct holding *definition,
                   const struct holding *need);

/* The definition that `need` binds to, or NULL. */
const struct holding *resolve(const struct world *world, const struct holding *need);

/* The copy whose name string a definition's own module ends up using, and libc++abi compares. */
const struct holding *identity_of(const struct world *world, const struct holding *definition);

/* Whether a module uses its own copy, whatever else is loaded. */
bool binds_locally(const struct holding *definition);

/* The needs that nothing answers, each symbol once. */
bool find_unmet_needs(const struct world *world, holding_vec *unmet, zti_error *error);

static inline bool is_need(const zti_typeinfo *record)
{
    return (record->traits & ZTI_COPIED) || !(record->traits & (ZTI_DEFINED | ZTI_WEAK));
}

#endif

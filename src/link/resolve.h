/* Symbol resolution in a link map: which definition answers a need. */
#ifndef ZTI_LINK_RESOLVE_H
#define ZTI_LINK_RESOLVE_H

#include "link/link_map.h"

typedef VEC(struct occurrence) occurrence_vec;

/* Lists the definitions by symbol. */
bool link_map_index(struct link_map *map, zti_error *error);

/* Reads every module in full, so that hidden copies show. Earlier occurrences become invalid. */
bool link_map_load_contents(struct link_map *map, zti_error *error);

/* The first definition of `symbol`, visible or not; `next` leads to the others. */
const struct occurrence *definitions_of(const struct link_map *map, const char *symbol);

/* Whether `definition` would answer `need`, if their versions agreed. */
bool is_visible_to(const struct link_map *map, const struct occurrence *definition,
                   const struct occurrence *need);

/* The definition that `need` binds to, or NULL. */
const struct occurrence *resolve(const struct link_map *map, const struct occurrence *need);

/* The copy whose name string a definition's own module ends up using, and libc++abi compares. */
const struct occurrence *identity_of(const struct link_map *map,
                                     const struct occurrence *definition);

/* Whether a module uses its own copy, whatever else is loaded. */
bool binds_locally(const struct occurrence *definition);

/* The needs that nothing answers, each symbol once. */
bool find_unmet_needs(const struct link_map *map, occurrence_vec *unmet, zti_error *error);

static inline bool is_need(const zti_typeinfo *record)
{
    return (record->traits & ZTI_COPIED) || !(record->traits & (ZTI_DEFINED | ZTI_WEAK));
}

#endif

/* Which definition answers a need: by the linker's rules for an object, else by the loader's. */
#ifndef ZTI_LINK_RESOLVE_H
#define ZTI_LINK_RESOLVE_H

#include "link/definitions.h"

/* Whether `definition` would answer `need`, if their versions agreed. */
bool is_visible_to(const struct link_map *map, const struct occurrence *definition,
                   const struct occurrence *need);

/* The definition that `need` binds to, or NULL. */
const struct occurrence *resolve(const struct link_map *map, const struct occurrence *need);

/* The library that is to answer `need`, if the system has it and this disk has not; else NULL. */
const char *unseen_provider(const struct link_map *map, const struct occurrence *need);

/* Whether it binds, or has such a provider. */
bool is_met(const struct link_map *map, const struct occurrence *need);

/* A dllimport is a need for __imp_NAME, which only an import library defines. lld makes one up. */
bool lacks_import_slot(const struct link_map *map, const struct occurrence *definition,
                       const struct occurrence *need);

static inline bool is_need(const zti_typeinfo *record)
{
    return (record->traits & ZTI_COPIED) ||
           !(record->traits & (ZTI_DEFINED | ZTI_WEAK | ZTI_FORWARDED));
}

#endif

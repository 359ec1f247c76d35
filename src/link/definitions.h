/* The type_info objects, vtables and name strings that a link map's modules define, by symbol. */
#ifndef ZTI_LINK_DEFINITIONS_H
#define ZTI_LINK_DEFINITIONS_H

#include "link/link_map.h"

bool index_definitions(struct link_map *map, zti_error *error);

/* NULL if nothing defines the symbol. */
const struct copies *copies_of(const struct link_map *map, const char *symbol);

/* Of the symbol that is _ZT, `letter` and the type's `name`. */
const struct copies *copies_named(const struct link_map *map, char letter, const char *name);

/* The first definition of `symbol`, visible or not; `next` leads to the others. */
const struct occurrence *definitions_of(const struct link_map *map, const char *symbol);

/* The first copy in one module, or NULL. Any others there are next. `copies` may be NULL. */
const struct occurrence *copy_in(const struct copies *copies, const struct loaded_module *loaded);

/* I, S, V or T. */
static inline char letter_of(const char *symbol)
{
    return symbol[sizeof "_ZT" - 1];
}

#endif

/* Decoding more of a link map's modules. link_map.h has the calls that do so for all of them. */
#ifndef ZTI_LINK_DECODING_H
#define ZTI_LINK_DECODING_H

#include "link/link_map.h"

/* The type_info that no symbol names, in each linked module. For a map that is not yet indexed. */
bool find_unnamed(const struct link_map *map, zti_error *error);

/*
 * The fields of all of a linked module's type_info, or of one. In a map that was built
 * `with_unnamed`, no record moves.
 */
bool load_contents(const struct loaded_module *loaded, zti_error *error);
bool load_record(const struct occurrence *type_info, zti_error *error);

#endif

/* Bringing modules into a link map, with the libraries that they need. For link_map.c. */
#ifndef ZTI_LINK_DEPENDENCIES_H
#define ZTI_LINK_DEPENDENCIES_H

#include "link/link_map.h"

/* Adds the file's modules, unless they are in the link map already. */
bool join(struct link_map *map, struct cached_file *cached, enum role role,
          const struct loaded_module *parent, zti_error *error);
bool join_all(struct link_map *map, const cached_vec *files, enum role role, zti_error *error);

/* Of every module that has not had its own loaded yet. */
bool load_dependencies(struct link_map *map, zti_error *error);

bool open_plugin(struct link_map *map, struct cached_file *cached, enum opening opening,
                 zti_error *error);

/* Whether the file is for the processor and the loader of those in the link map. */
bool belongs_in(const struct link_map *map, const struct cached_file *cached);

#endif

/* Bringing modules into a world, with the libraries that they need. For world.c. */
#ifndef ZTI_LINK_LOADING_H
#define ZTI_LINK_LOADING_H

#include "link/world.h"

/* Adds the volume's modules, unless they are in the world already. */
bool join(struct world *world, struct volume *volume, enum role role, const struct party *parent,
          zti_error *error);
bool join_all(struct world *world, const volume_vec *volumes, enum role role, zti_error *error);

/* Of every party that has not had its own loaded yet. */
bool load_dependencies(struct world *world, zti_error *error);

bool open_plugin(struct world *world, struct volume *volume, zti_error *error);

#endif

/* File names. */
#ifndef ZTI_BASE_PATH_H
#define ZTI_BASE_PATH_H

#include "base/arena.h"

const char *path_base(const char *path);
const char *path_directory(struct arena *arena, const char *path);

/* `name` as seen from the directory that holds the file `neighbour`. */
const char *path_beside(struct arena *arena, const char *neighbour, const char *name);

/* With every link and ".." resolved; unchanged if that cannot be done. */
const char *path_real(struct arena *arena, const char *path);

/* The absolute `path` under `root`, with links followed as they would be in a chroot. */
const char *path_in_root(struct arena *arena, const char *root, const char *path);

bool is_regular_file(const char *path);

#endif

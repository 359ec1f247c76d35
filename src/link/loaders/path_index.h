/*
 * Which directory of a long run path is the first that may hold a file. Bazel, Nix and Spack give a
 * program a directory for each library, and trying each for each takes the square of their number.
 */
#ifndef ZTI_LINK_LOADERS_PATH_INDEX_H
#define ZTI_LINK_LOADERS_PATH_INDEX_H

#include "base/arena.h"
#include "base/names.h"

/* Of one list. Zeroed, it is empty. */
struct path_index {
    const char *list;
    const void *owner; /* whose $ORIGIN the list was read with */
    size_t walked;     /* bytes of the list, over all searches so far */
    bool is_made;
    size_t known; /* bytes of the list, up to the first directory whose listing tells too little */
    struct names files;
    VEC(size_t) offsets; /* in the list, by number in `files` */
    struct arena arena;
};

/* Notes the files of the directory whose entry is at `offset`. False if they tell too little. */
bool path_index_add(struct path_index *index, const char *directory, size_t offset);

/* No entry before this offset in the list has a file of that name. */
size_t path_index_start(const struct path_index *index, const char *name);

void path_index_free(struct path_index *index);

#endif

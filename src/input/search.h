/* Where a linker looks for libraries. A loader's search is in link/loaders. */
#ifndef ZTI_INPUT_SEARCH_H
#define ZTI_INPUT_SEARCH_H

#include "abi/target.h"
#include "base/arena.h"
#include "base/vec.h"

/* A zeroed search looks in the host's own directories. */
struct search {
    const char *sysroot;
    zti_strings first;        /* directories that come before the system's, as -L gives them */
    const zti_target *target; /* files for other machines are passed over */
    string_vec system;        /* filled in on first use */
};

/* An absolute path as the target sees it. */
const char *search_rooted(struct arena *arena, const struct search *search, const char *path);

/* `name` in `directory`, if it is there and not for another machine; else NULL. */
const char *search_directory(struct arena *arena, const struct search *search,
                             const char *directory, const char *name);

/* Looks in `first`, then in ld.so.conf's and the default directories, for either name. */
const char *search_file(struct arena *arena, struct search *search, const char *name,
                        const char *other_name);

/* What -lNAME links. */
const char *search_library(struct arena *arena, struct search *search, const char *name,
                           bool is_static);

void search_free(struct search *search);

#endif

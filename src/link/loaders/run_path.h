/* Lists of directories with $ORIGIN, $LIB and $PLATFORM in them, as System V's loaders have. */
#ifndef ZTI_LINK_LOADERS_RUN_PATH_H
#define ZTI_LINK_LOADERS_RUN_PATH_H

#include "link/loaders/library_search.h"

/* One directory of such a list, with `lib` and `platform` for those variables. */
const char *expand_run_path(struct arena *arena, const struct module *owner, struct span entry,
                            const char *lib, const char *platform);

/* `list` may be NULL. $ORIGIN is the directory of `owner`. */
const char *find_in_run_path(struct library_search *search, const struct module *owner,
                             const char *list, const char *name);

/* In one entry of such a list. */
const char *find_in_entry(struct library_search *search, const struct module *owner,
                          struct span entry, const char *name);

/* As find_in_run_path, for LD_LIBRARY_PATH, which semicolons part too. */
const char *find_in_library_path(struct library_search *search, const struct module *owner,
                                 const char *name);

/* For a name with a slash in it, which may have those variables too. */
const char *find_by_path(struct library_search *search, const struct module *owner,
                         const char *path);

#endif

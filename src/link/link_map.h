/*
 * A link map is one link or one process: its modules in the order a linker or the loader meets
 * them. `fix` and `audit` ask it who needs a type_info, who provides it, and which copy wins.
 */
#ifndef ZTI_LINK_LINK_MAP_H
#define ZTI_LINK_LINK_MAP_H

#include "link/file_cache.h"
#include "link/loader.h"

enum role { ROLE_INPUT, ROLE_PLUGIN, ROLE_DEPENDENCY, ROLE_RUNTIME };
enum { GLOBAL_SCOPE = 0 };

struct loaded_module {
    struct lineage lineage;
    struct cached_file *cached;
    enum role role;
    size_t scope; /* GLOBAL_SCOPE, or the number of the plug-in that first loaded it, from 1 */
    struct loaded_module **dependencies; /* one for each DT_NEEDED; NULL where it was not found */
    bool left_out;                       /* an archive member that the link does not take */
};

typedef VEC(struct loaded_module *) loaded_vec;

struct missing_library {
    const struct loaded_module *loaded;
    const char *name;
};

/* A type_info in a module, defined or needed. */
struct occurrence {
    const zti_typeinfo *record;
    const struct loaded_module *loaded;
    const struct occurrence *next; /* definition of the same symbol, in load order */
};

struct link_map {
    struct file_cache *cache;
    struct arena arena;
    zti_target target;
    bool has_target;
    bool is_link;               /* not a process */
    const char *why_no_runtime; /* set if there is one, but it cannot be read */
    const struct loaded_module *program;
    loaded_vec modules;
    loaded_vec runtimes;   /* those that export the vtables, and lists that stand for one */
    struct names versions; /* that any module defines */
    VEC(loaded_vec) plugin_scopes;
    VEC(struct missing_library) missing;
    struct loader loader;
    struct names library_names;
    loaded_vec libraries; /* by number in library_names */

    struct names symbols;
    VEC(struct occurrence *) definitions; /* by number in symbols */
};

struct link_map_options {
    struct cached_file *root; /* the program or library to make a process of, or NULL */
    bool alone;               /* the other inputs join only if it needs them */
    const zti_target *target; /* if the user named one */
    bool mending;
};

bool link_map_build(struct link_map *map, struct file_cache *cache, struct link_map_options options,
                    zti_error *error);
void link_map_free(struct link_map *map);

/* Whether the inputs are all linked already. */
bool file_cache_holds_only_linked(const struct file_cache *cache);

/* The first runtime that `user` can bind to; with NULL, that the inputs can. NULL if none. */
const struct loaded_module *link_map_runtime(const struct link_map *map,
                                             const struct loaded_module *user);

/* False for libraries on their own, which some program may yet complete. */
static inline bool link_map_is_closed(const struct link_map *map)
{
    return map->is_link || map->program;
}

static inline const struct module *module_of(const struct loaded_module *loaded)
{
    return loaded->lineage.module;
}

#endif

/*
 * A link map is one link or one process: its modules in the order that a linker or a loader meets
 * them. Jobs ask it who needs a type_info or a vtable, who provides it, and which copy wins.
 *
 * link_map.c plans one, dependencies.c brings its modules in, definitions.c lists what they
 * define, scope.c knows who sees whom, and resolve.c binds needs. What differs from one platform
 * to the next is in loaders/.
 */
#ifndef ZTI_LINK_LINK_MAP_H
#define ZTI_LINK_LINK_MAP_H

#include "link/file_cache.h"
#include "link/loaded_module.h"
#include "link/loaders/loader.h"

struct missing_library {
    const struct loaded_module *requester;
    const char *name;
};

/* The definitions of one symbol. */
struct copies {
    const char *symbol;
    struct occurrence *items; /* in load order */
    size_t count;
    const struct occurrence *first_global; /* of those that the global scope offers */
    /* Of the global modules that coalesce: the first strong export, and the first merged name. */
    const struct occurrence *first_strong, *first_merged_name;
};

struct link_map {
    struct file_cache *cache;
    struct arena arena;
    zti_target target;
    bool has_target;
    bool is_link;               /* not a process */
    bool is_one_of_several;     /* of a job, which shows its progress by whole maps */
    const char *why_no_runtime; /* set if there is one, but it cannot be read */
    const char *unseen_runtime; /* a runtime that is part of the system, and is not on this disk */
    const struct loader *loader;
    struct library_search search;

    loaded_vec modules;
    size_t complete; /* how many of them have had their dependencies loaded */
    const struct loaded_module *program;
    loaded_vec runtimes;  /* those that export the ABI's vtables, and lists that stand for one */
    struct index by_file; /* the first module of each cached file */
    struct names library_names;
    loaded_vec libraries; /* by number in library_names; NULL for one that was not found */
    VEC(struct missing_library) missing;
    VEC(struct missing_library) maybe_missing; /* C libraries, which the system may well have */

    loaded_vec global_scope;      /* in the order of lookup */
    VEC(loaded_vec) local_scopes; /* all that the process starts with; then, for each plug-in,
                                     itself and what it needs */

    bool has_contents;
    struct index by_name; /* of the type, so that its _ZTI, _ZTS and _ZTV are found alike */
    VEC(struct copies) definitions;
};

struct link_map_options {
    struct cached_file *root; /* the program or library to make a process of, or NULL */
    bool alone;               /* the other inputs join only if it needs them */
    const zti_target *target; /* if the user named one */
    bool mending;
    bool with_unnamed;    /* the hidden type_info of stripped modules count from the start */
    bool only_plugins;    /* of `target`, in a process of their own */
    unsigned lacks_level; /* as in struct library_search */
};

bool link_map_build(struct link_map *map, struct file_cache *cache, struct link_map_options options,
                    zti_error *error);
void link_map_free(struct link_map *map);

/* Decodes every module in full, so that hidden copies show. Earlier occurrences become invalid. */
bool link_map_load_contents(struct link_map *map, zti_error *error);

/* The same, and gives each linked module its `names`. Only code that compares them needs that. */
bool link_map_load_names(struct link_map *map, zti_error *error);

/* The same, and gives `vtables` to each module that is wanted, by its number. */
bool link_map_load_vtables(struct link_map *map, const bool *is_wanted, zti_error *error);

/* The first runtime that `user` can bind to; with NULL, that the inputs can. NULL if none. */
const struct loaded_module *link_map_runtime(const struct link_map *map,
                                             const struct loaded_module *user);

/* NULL if no library has that name, or it was not found. */
static inline const struct loaded_module *library_named(const struct link_map *map,
                                                        const char *name)
{
    const size_t number = names_find(&map->library_names, name);
    return number == NOT_FOUND ? nullptr : map->libraries.items[number];
}

/* False for libraries on their own, which some program may yet complete. */
static inline bool link_map_is_closed(const struct link_map *map)
{
    return map->is_link || map->program;
}

#endif

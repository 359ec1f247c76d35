/*
 * The rules of one dynamic loader. Each is a file in this folder, and a row in loader.c.
 *
 * A loader builds its answers from library_search.h, link/scope.h and link/definitions.h. It never
 * changes the link map, and never calls link/resolve.h, which calls it.
 */
#ifndef ZTI_LINK_LOADERS_LOADER_H
#define ZTI_LINK_LOADERS_LOADER_H

#include "link/loaders/library_search.h"

struct link_map;

/* Why two copies of a type stay apart, and how to make them one. */
struct split_cause {
    const char *why; /* ends the sentence "... each use their own type_info, because" */
    const char *cure;
};

/* Advice in the platform's own terms. */
struct loader_cures {
    const char *missing_library;
    const char *export_from_library;
    const char *export_from_program;
    const char *share_runtime;
    const char *share_type; /* between libraries that cannot see each other */
};

struct loader {
    const char *name;
    unsigned systems; /* the targets that it serves */

    /*
     * Finding a dependency: first where the modules and the environment say, then among the
     * system's own libraries. Each gives a path, or NULL.
     */
    const char *(*find)(struct library_search *search, const struct loaded_module *requester,
                        const char *name);
    const char *(*find_in_system)(struct library_search *search,
                                  const struct loaded_module *requester, const char *name);
    /* Optional. The one spelling of a library's name, where several mean the same. */
    const char *(*canonical_name)(struct arena *arena, const char *name);
    /* Optional. Whether every such system has the library, so that not finding it is no fault. */
    bool (*is_always_present)(const char *name);
    /* Optional, where those are too many to know. Whether a C library so named may be one. */
    bool (*may_be_present)(const char *name);
    /* Optional. Whether the name may mean another file to each module that uses it. */
    bool (*is_relative)(const char *name);

    /* Optional. Who joins the global scope; by default all but what is opened RTLD_LOCAL. */
    bool (*is_global)(const struct loaded_module *loaded, enum opening opening);

    /*
     * Binding: the definition that a linked module's references to a symbol reach, or NULL.
     * `reference` is a need, or a definition that another may take the place of.
     */
    const struct occurrence *(*bind)(const struct link_map *map,
                                     const struct occurrence *reference);

    /*
     * Comparing, for code that goes by address. Two modules agree on a type if their copies have
     * the same identity: the copy whose name each ends up with, or NULL for one that is compared
     * by its text after all.
     */
    const struct occurrence *(*identity)(const struct link_map *map, const struct occurrence *copy);
    /* Whether a _ZTS name is bound apart from its type_info. If so, `identity` is asked of both. */
    bool binds_names;

    /* Whether a runtime in each module is usual, and types pass between them. It is then a warning.
     */
    bool allows_private_runtimes;

    /* Naming the cure, given two identities. The text should not depend on the type's name. */
    struct split_cause (*explain_split)(const struct link_map *map, struct arena *arena,
                                        const struct occurrence *first,
                                        const struct occurrence *second);
    const struct loader_cures *cures;
};

/* Never NULL: glibc's rules stand in for a target that has no loader here, and for no target. */
const struct loader *loader_for(const zti_target *target);

/* The path of the library that `requester` needs by `name`, or NULL. */
const char *loader_find(const struct loader *loader, struct library_search *search,
                        const struct loaded_module *requester, const char *name);

static inline bool every_system_has(const struct loader *loader, const char *library)
{
    return loader->is_always_present && loader->is_always_present(library);
}

extern const struct loader glibc_loader, musl_loader, bionic_loader, dyld_loader, windows_loader;

#endif

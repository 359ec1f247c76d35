/* A module's part in one link map. The module itself is shared between maps. */
#ifndef ZTI_LINK_LOADED_MODULE_H
#define ZTI_LINK_LOADED_MODULE_H

#include "decode/module.h"

enum role { ROLE_INPUT, ROLE_PRELOAD, ROLE_PLUGIN, ROLE_DEPENDENCY, ROLE_RUNTIME };

/* Scopes are numbered as they are opened: the program's own, then each plug-in's. */
enum { GLOBAL_SCOPE = 0 };
constexpr size_t NO_SCOPE = SIZE_MAX;

enum opening { OPENED_AT_START, OPENED_GLOBAL, OPENED_LOCAL };

struct loaded_module {
    const struct module *module;
    const struct loaded_module *parent; /* the one that caused it to be loaded, or NULL */
    struct cached_file *cached;
    enum role role;
    size_t number;       /* its place in load order */
    size_t scope;        /* the one that first loaded it, and in which its needs are bound */
    size_t global_since; /* the first scope that finds it in the global one, or NO_SCOPE */
    size_t last_scope;   /* the last one that it is a member of */
    struct loaded_module **dependencies; /* one for each of the module's; NULL if not found */
    record_vec names;   /* its _ZTS strings, once link_map_load_names has found them */
    record_vec vtables; /* with the unnamed ones, once link_map_load_vtables has found them */
    bool left_out;      /* an archive member that the link does not take */
    bool is_reexported; /* by a library that the linker sees */
};

typedef VEC(struct loaded_module *) loaded_vec;

/* A type_info or a vtable in a module, defined or needed. */
struct occurrence {
    const zti_typeinfo *record;
    const struct loaded_module *loaded;
    const struct occurrence *next;        /* definition of the same symbol, in load order */
    const struct occurrence *next_global; /* the same, within the global scope and in its order */
};

static inline const struct module *module_of(const struct loaded_module *loaded)
{
    return loaded->module;
}

static inline const char *loaded_path(const struct loaded_module *loaded)
{
    return loaded->module->info.path;
}

/* NULL if it was not found, or `name` is NULL. */
static inline const struct loaded_module *dependency_named(const struct loaded_module *user,
                                                           const char *name)
{
    const struct linkage *linkage = &module_of(user)->linkage;
    for (size_t i = 0; name && user->dependencies && i < linkage->dependency_count; i++)
        if (strcmp(linkage->dependencies[i].name, name) == 0)
            return user->dependencies[i];
    return nullptr;
}

/* A linker does not look in the dependencies of its inputs, unless they are re-exported. */
static inline bool is_seen_by_linker(const struct loaded_module *loaded)
{
    return loaded->role != ROLE_DEPENDENCY || loaded->is_reexported;
}

#endif

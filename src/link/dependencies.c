#include "link/dependencies.h"

#include "base/str.h"
#include "input/choose_target.h"

enum { MOST_LIBRARY_NAMES = 1 << 14 };

static bool name_library(struct link_map *map, const char *name, struct loaded_module *loaded,
                         zti_error *error)
{
    if (names_has(&map->library_names, name))
        return true;
    if (map->libraries.count == MOST_LIBRARY_NAMES)
        return bad_input(error, "more than %d libraries in one process", MOST_LIBRARY_NAMES);
    return (VEC_PUSH(&map->libraries, loaded) &&
            names_add(&map->library_names, name) != NOT_FOUND) ||
           no_memory(error);
}

static bool check_machine(struct link_map *map, const struct cached_file *cached, zti_error *error)
{
    zti_target target;
    if (!infer_target(cached->file, &target))
        return true;
    if (!map->has_target)
        map->target = target;
    map->has_target = true;
    map->loader.search.target = &map->target;

    return targets_compatible(&map->target, &target) ||
           bad_input(error, "%s is for %s, and the rest is for %s", cached->file->path,
                     target.triple, map->target.triple);
}

/* Notes what others will look for a module by. */
static bool enrol(struct link_map *map, struct loaded_module *loaded, zti_error *error)
{
    const struct module *module = module_of(loaded);
    const bool is_runtime = module->exports_runtime ||
                            (loaded->role == ROLE_RUNTIME && module->info.kind == ZTI_MODULE_LIST);
    bool ok = !is_runtime || VEC_PUSH(&map->runtimes, loaded);
    for (size_t i = 0; ok && i < module->versions.count; i++)
        ok = names_add(&map->versions, module->versions.items[i]) != NOT_FOUND;
    return (ok || no_memory(error)) && (module->info.kind != ZTI_MODULE_LIBRARY ||
                                        name_library(map, module_soname(module), loaded, error));
}

bool join(struct link_map *map, struct cached_file *cached, enum role role,
          const struct loaded_module *parent, zti_error *error)
{
    if (cached->map == map->cache->maps)
        return true;
    cached->map = map->cache->maps;
    cached->loaded = NULL;
    for (size_t i = 0; i < cached->file->modules.count; i++) {
        const struct module *module = &cached->file->modules.items[i];
        struct loaded_module *loaded = arena_array(&map->arena, 1, sizeof *loaded);
        if (!loaded || !VEC_PUSH(&map->modules, loaded))
            return no_memory(error);
        *loaded = (struct loaded_module){
            {module, parent ? &parent->lineage : NULL}, cached, role, map->plugin_scopes.count};
        cached->loaded = i ? cached->loaded : loaded;
        if (!enrol(map, loaded, error))
            return false;
    }
    return check_machine(map, cached, error);
}

bool join_all(struct link_map *map, const cached_vec *files, enum role role, zti_error *error)
{
    for (size_t i = 0; i < files->count; i++)
        if (!join(map, files->items[i], role, map->program, error))
            return false;
    return true;
}

static bool answers_to(const struct cached_file *cached, const char *name)
{
    for (size_t i = 0; i < cached->file->modules.count; i++) {
        const struct module *module = &cached->file->modules.items[i];
        if (module->info.kind == ZTI_MODULE_LIBRARY && equal(name, module_soname(module)))
            return true;
    }
    return false;
}

/* A runtime without the name of a known one, such as a symbol list, may stand for any. */
static bool is_stand_in(const struct cached_file *runtime)
{
    const struct module *module = first_module(runtime);
    return module && !(module->soname && is_runtime_name(module->soname));
}

/* A file that the user named, and that stands for the dependency `name`. */
static struct cached_file *offered_for(const struct file_cache *cache, const char *name,
                                       enum role *role)
{
    *role = ROLE_INPUT;
    for (size_t i = 0; i < cache->inputs.count; i++)
        if (answers_to(cache->inputs.items[i], name))
            return cache->inputs.items[i];
    *role = ROLE_RUNTIME;
    for (size_t i = 0; i < cache->runtimes.count; i++) {
        struct cached_file *runtime = cache->runtimes.items[i];
        if (answers_to(runtime, name) || (is_stand_in(runtime) && is_runtime_name(name)))
            return runtime;
    }
    return NULL;
}

static bool load(struct link_map *map, struct loaded_module *loaded, const char *name,
                 struct loaded_module **found, zti_error *error)
{
    const size_t known = names_find(&map->library_names, name);
    if (known != NOT_FOUND) {
        *found = map->libraries.items[known];
        return true;
    }
    /* What a runtime needs matters to a link only if it is the other half of the runtime. */
    const bool for_runtime = loaded->role == ROLE_RUNTIME;
    if (for_runtime && !is_runtime_name(name))
        return true;
    enum role role = ROLE_INPUT;
    struct cached_file *cached = for_runtime ? NULL : offered_for(map->cache, name, &role);
    if (!cached) {
        role = for_runtime ? ROLE_RUNTIME : ROLE_DEPENDENCY;
        struct loader *loader = &map->loader;
        const bool was_generous = loader->generous;
        loader->generous |= for_runtime;
        const char *path = loader_find(&map->arena, loader, &loaded->lineage, name);
        loader->generous = was_generous;
        if (loader->attempts > MOST_LOADER_ATTEMPTS)
            return bad_input(error, "%s: its libraries would take more than %d directories to find",
                             module_of(loaded)->info.path, MOST_LOADER_ATTEMPTS);
        if (!path && !VEC_PUSH(&map->missing, ((struct missing_library){loaded, name})))
            return no_memory(error);
        if (!arena_ok(&map->arena, error) ||
            (path && !file_cache_take(map->cache, path, READ_REGULAR, &cached, error)))
            return false;
    }
    if (cached && !join(map, cached, role, loaded, error))
        return false;
    *found = cached ? cached->loaded : NULL;
    return name_library(map, name, *found, error);
}

/* Breadth first, as the loader goes. */
bool load_dependencies(struct link_map *map, zti_error *error)
{
    for (size_t i = 0; i < map->modules.count; i++) {
        struct loaded_module *loaded = map->modules.items[i];
        const zti_strings needed = module_of(loaded)->needed;
        if (loaded->dependencies || !needed.count)
            continue;
        loaded->dependencies =
            arena_array(&map->arena, needed.count, sizeof(struct loaded_module *));
        if (!loaded->dependencies)
            return no_memory(error);
        for (size_t j = 0; j < needed.count; j++) {
            loaded->dependencies[j] = NULL;
            if (!load(map, loaded, needed.items[j], &loaded->dependencies[j], error))
                return false;
        }
    }
    return true;
}

static bool add_to_scope(loaded_vec *scope, struct loaded_module *loaded)
{
    for (size_t i = 0; loaded && i < scope->count; i++)
        if (scope->items[i] == loaded)
            return true;
    return !loaded || loaded->scope == GLOBAL_SCOPE || VEC_PUSH(scope, loaded);
}

/* RTLD_LOCAL: the plug-in and its dependencies see each other, after the global scope. */
bool open_plugin(struct link_map *map, struct cached_file *cached, zti_error *error)
{
    const struct module *module = first_module(cached);
    if (!module || module->info.kind != ZTI_MODULE_LIBRARY)
        return bad_input(error, "%s: a plug-in must be a shared library", cached->file->path);
    if (!VEC_PUSH(&map->plugin_scopes, (loaded_vec){0}))
        return no_memory(error);
    if (!join(map, cached, ROLE_PLUGIN, map->program, error) || !load_dependencies(map, error))
        return false;
    loaded_vec *scope = &map->plugin_scopes.items[map->plugin_scopes.count - 1];
    bool ok = add_to_scope(scope, cached->loaded);
    for (size_t i = 0; ok && i < scope->count; i++)
        for (size_t j = 0; ok && j < module_of(scope->items[i])->needed.count; j++)
            ok = add_to_scope(scope, scope->items[i]->dependencies[j]);
    return ok || no_memory(error);
}

#include "link/dependencies.h"

#include "base/path.h"
#include "base/str.h"
#include "input/choose_target.h"
#include "link/scope.h"

enum { MOST_LIBRARY_NAMES = 1 << 14 };

static const char *canonical(struct link_map *map, const char *name)
{
    return map->loader->canonical_name ? map->loader->canonical_name(&map->arena, name) : name;
}

static bool name_library(struct link_map *map, const char *name, struct loaded_module *loaded,
                         zti_error *error)
{
    name = canonical(map, name);
    if (names_has(&map->library_names, name) ||
        (map->loader->is_relative && map->loader->is_relative(name)))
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
    map->search.files.target = &map->target;

    return targets_compatible(&map->target, &target) ||
           bad_input(error, "%s is for %s, and the rest is for %s", cached->file->path,
                     target.triple, map->target.triple);
}

/* libc++ may define none of the runtime's symbols, and re-export them one by one. */
static bool passes_on_runtime(const struct module *module)
{
    for (size_t i = 0; module->imported_vtable && i < module->records.count; i++)
        if ((module->records.items[i].traits & ZTI_FORWARDED) &&
            equal(module->records.items[i].symbol, "_ZTIi"))
            return true;
    return false;
}

/* Notes what others will look for a module by. */
static bool enrol(struct link_map *map, struct loaded_module *loaded, zti_error *error)
{
    const struct module *module = module_of(loaded);
    const bool is_runtime = module->exports_runtime || passes_on_runtime(module) ||
                            (loaded->role == ROLE_RUNTIME && module->info.kind == ZTI_MODULE_LIST);
    const bool ok = !is_runtime || VEC_PUSH(&map->runtimes, loaded);
    return (ok || no_memory(error)) && (module->info.kind != ZTI_MODULE_LIBRARY ||
                                        name_library(map, module_soname(module), loaded, error));
}

/* The first module of the file, or NULL if it is not in the link map. */
static struct loaded_module *find_loaded(const struct link_map *map,
                                         const struct cached_file *cached)
{
    struct probe probe = index_probe(hash_number(cached->number));
    for (uint32_t i = 0; index_next(&map->by_file, &probe, &i);)
        if (map->modules.items[i]->cached == cached)
            return map->modules.items[i];
    return nullptr;
}

bool join(struct link_map *map, struct cached_file *cached, enum role role,
          const struct loaded_module *parent, zti_error *error)
{
    if (find_loaded(map, cached))
        return true;
    for (size_t i = 0; i < cached->file->modules.count; i++) {
        const size_t number = map->modules.count;
        struct loaded_module *loaded = arena_array(&map->arena, 1, sizeof *loaded);
        if (!loaded || !VEC_PUSH(&map->modules, loaded))
            return no_memory(error);
        *loaded = (struct loaded_module){
            .module = &cached->file->modules.items[i],
            .parent = parent,
            .cached = cached,
            .role = role,
            .number = number,
            .scope = map->local_scopes.count - 1,
            .global_since = NO_SCOPE,
            .last_scope = NO_SCOPE,
        };
        if (i == 0 && !index_add(&map->by_file, hash_number(cached->number), number))
            return no_memory(error);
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

/* A name without a directory is answered whatever directory the library says that it is in. */
static bool answers_to(struct link_map *map, const struct cached_file *cached, const char *name)
{
    for (size_t i = 0; i < cached->file->modules.count; i++) {
        const struct module *module = &cached->file->modules.items[i];
        if (module->info.kind != ZTI_MODULE_LIBRARY)
            continue;
        const char *soname = canonical(map, module_soname(module));
        if (equal(name, soname) || equal(name, path_base(soname)))
            return true;
    }
    return false;
}

/* A runtime without the name of a known one, such as a symbol list, may stand for any. */
static bool is_stand_in(const struct cached_file *runtime)
{
    const struct module *module = first_module(runtime);
    return module && !(module->linkage.soname && is_runtime_name(module->linkage.soname));
}

/* A file that the user named, and that stands for the dependency `name`. */
static struct cached_file *offered_for(struct link_map *map, const char *name, enum role *role)
{
    const struct file_cache *cache = map->cache;
    name = canonical(map, name);
    *role = ROLE_INPUT;
    for (size_t i = 0; i < cache->inputs.count; i++)
        if (answers_to(map, cache->inputs.items[i], name))
            return cache->inputs.items[i];
    *role = ROLE_RUNTIME;
    for (size_t i = 0; i < cache->runtimes.count; i++) {
        struct cached_file *runtime = cache->runtimes.items[i];
        if (answers_to(map, runtime, path_base(name)) ||
            (is_stand_in(runtime) && is_runtime_name(name)))
            return runtime;
    }
    return nullptr;
}

bool belongs_in(const struct link_map *map, const struct cached_file *cached)
{
    const zti_target *target = file_target(cached->file);
    return !target || ((!map->has_target || targets_compatible(&map->target, target)) &&
                       (target->assumed_glibc || loader_for(target) == map->loader));
}

/* Whoever opens the libraries of a folder opens those that the others need first. */
static struct cached_file *from_folder(struct link_map *map, const char *name)
{
    name = canonical(map, path_base(name));
    for (size_t i = 0; i < map->cache->plugins.count; i++) {
        const struct plugin *plugin = &map->cache->plugins.items[i];
        if (plugin->is_from_folder && answers_to(map, plugin->cached, name) &&
            belongs_in(map, plugin->cached))
            return plugin->cached;
    }
    return nullptr;
}

static bool may_be_present(const struct link_map *map, const struct dependency *dependency)
{
    return dependency->only_c && map->loader->may_be_present &&
           map->loader->may_be_present(dependency->name);
}

/* `*cached` is NULL if the library is missing, or could not be read. */
static bool search_for(struct link_map *map, const struct loaded_module *requester,
                       const struct dependency *dependency, struct cached_file **cached,
                       zti_error *error)
{
    const char *name = dependency->name;
    const struct loader *loader = map->loader;
    struct library_search *search = &map->search;
    const bool for_linker = search->for_linker;
    search->for_linker |= requester->role == ROLE_RUNTIME;
    const char *path = loader_find(loader, search, requester, name);
    search->for_linker = for_linker;
    if (search->attempts > MOST_LOADER_ATTEMPTS)
        return bad_input(error, "%s: its libraries would take more than %d directories to find",
                         loaded_path(requester), MOST_LOADER_ATTEMPTS);
    if (!arena_ok(&map->arena, error))
        return false;
    if (path)
        return file_cache_take(map->cache, path, READ_REGULAR, cached, error);
    if (every_system_has(loader, name)) {
        map->unseen_runtime =
            !map->unseen_runtime && is_runtime_name(name) ? name : map->unseen_runtime;
        return true;
    }
    *cached = from_folder(map, name);
    const struct missing_library missing = {requester, name};
    return *cached || dependency->weak ||
           (may_be_present(map, dependency) ? VEC_PUSH(&map->maybe_missing, missing)
                                            : VEC_PUSH(&map->missing, missing)) ||
           no_memory(error);
}

static bool load(struct link_map *map, const struct loaded_module *requester,
                 const struct dependency *dependency, struct loaded_module **found,
                 zti_error *error)
{
    const char *name = dependency->name;
    const size_t known = names_find(&map->library_names, canonical(map, name));
    if (known != NOT_FOUND) {
        *found = map->libraries.items[known];
        return true;
    }
    /* What a runtime needs matters to a link only if it is the other half of the runtime. */
    const bool for_runtime = requester->role == ROLE_RUNTIME;
    if (for_runtime && !is_runtime_name(name))
        return true;
    enum role role = ROLE_INPUT;
    struct cached_file *cached = for_runtime ? nullptr : offered_for(map, name, &role);
    if (!cached) {
        role = for_runtime ? ROLE_RUNTIME : ROLE_DEPENDENCY;
        if (!search_for(map, requester, dependency, &cached, error))
            return false;
    }
    if (cached && !join(map, cached, role, requester, error))
        return false;
    *found = cached ? find_loaded(map, cached) : nullptr;
    /* Another module may not be able to do without it. */
    return (!cached && (dependency->weak || may_be_present(map, dependency))) ||
           name_library(map, name, *found, error);
}

/* Breadth first, as the loader goes. */
bool load_dependencies(struct link_map *map, zti_error *error)
{
    for (; map->complete < map->modules.count; map->complete++) {
        struct loaded_module *loaded = map->modules.items[map->complete];
        const struct linkage *linkage = &module_of(loaded)->linkage;
        if (!linkage->dependency_count)
            continue;
        loaded->dependencies =
            arena_array(&map->arena, linkage->dependency_count, sizeof(struct loaded_module *));
        if (!loaded->dependencies)
            return no_memory(error);
        for (size_t j = 0; j < linkage->dependency_count; j++) {
            loaded->dependencies[j] = nullptr;
            if (!load(map, loaded, &linkage->dependencies[j], &loaded->dependencies[j], error))
                return false;
            if (loaded->dependencies[j] && linkage->dependencies[j].reexported)
                loaded->dependencies[j]->is_reexported |= is_seen_by_linker(loaded);
        }
    }
    return true;
}

bool open_plugin(struct link_map *map, struct cached_file *cached, enum opening opening,
                 zti_error *error)
{
    map->search.attempts = 0;
    return open_scope(map, error) && join(map, cached, ROLE_PLUGIN, map->program, error) &&
           load_dependencies(map, error) &&
           fill_plugin_scope(map, find_loaded(map, cached), opening, error);
}

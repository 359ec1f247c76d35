#include "link/link_map.h"

#include "abi/layout.h"
#include "base/path.h"
#include "base/str.h"
#include "input/choose_target.h"
#include "link/decoding.h"
#include "link/dependencies.h"
#include "link/resolve.h"
#include "link/scope.h"

const struct loaded_module *link_map_runtime(const struct link_map *map,
                                             const struct loaded_module *user)
{
    /* A linker does not look in the dependencies of its inputs, though the loader will. */
    const bool sees_dependencies = user ? module_is_linked(module_of(user)) : !map->is_link;
    for (size_t i = 0; i < map->runtimes.count; i++)
        if (sees_dependencies || is_seen_by_linker(map->runtimes.items[i]))
            return map->runtimes.items[i];
    return nullptr;
}

static bool driver_serves(const struct link_map *map)
{
    const struct file_cache *cache = map->cache;
    const zti_target *found =
        cache->runtimes.count ? file_target(cache->runtimes.items[0]->file) : nullptr;
    zti_target named;
    if (!found && cache->driver.triple && target_from_triple(&named, cache->driver.triple, nullptr))
        found = &named;
    return !found || (target_is_readable(found) &&
                      (!map->has_target || targets_compatible(found, &map->target)));
}

/* The triple of an input that is for another system than the default compiler's, or NULL. */
static const char *foreign_triple(const struct link_map *map)
{
    const struct driver *driver = &map->cache->driver;
    zti_target own;
    if (map->cache->link->cxx || !driver->triple ||
        !target_from_triple(&own, driver->triple, nullptr))
        return nullptr;
    if (map->has_target && shows_other_system(&map->target, &own))
        return map->target.triple;
    for (size_t i = 0; i < map->modules.count; i++) {
        const struct module *module = module_of(map->modules.items[i]);
        if (module_has_contents(module) && shows_other_system(&module->target, &own))
            return module->target.triple;
    }
    return nullptr;
}

/* A default compiler that is absent, or for another target, leaves the runtime unknown. */
static bool consult_driver(struct link_map *map, zti_error *error)
{
    struct file_cache *cache = map->cache;
    const struct driver *driver = &cache->driver;
    zti_error cause;
    const bool has_answered = file_cache_ask_driver(cache, &cause);
    const char *foreign = has_answered ? foreign_triple(map) : nullptr;
    if (!has_answered) {
        if (cache->link->cxx || cause.status == ZTI_NO_MEMORY)
            return fail(error, cause.status, "%s", cause.message);
        map->why_no_runtime = arena_copy(&map->arena, cause.message);
    } else if (foreign || !driver_serves(map)) {
        const char *wanted = map->has_target ? map->target.triple : "it";
        map->why_no_runtime =
            arena_format(&map->arena, "'%s' builds for %s, which leaves no runtime for %s to read",
                         driver->command, driver->triple ? driver->triple : "another target",
                         foreign ? foreign : wanted);
    }
    if (foreign)
        return true;
    map->search.files.first = (zti_strings){driver->directories.items, driver->directories.count};
    if (!map->search.files.sysroot)
        map->search.files.sysroot = driver->sysroot;
    return true;
}

static bool add_runtime(struct link_map *map, bool ask_driver, zti_error *error)
{
    return (!ask_driver || consult_driver(map, error)) &&
           (!map->is_link || join_all(map, &map->cache->linked_by_driver, ROLE_INPUT, error)) &&
           (map->why_no_runtime || join_all(map, &map->cache->runtimes, ROLE_RUNTIME, error)) &&
           load_dependencies(map, error);
}

/* A library that needs only, say, _Float16's type_info has no cause to depend on a runtime. */
static bool needs_only_optional_types(const struct link_map *map)
{
    bool needs_any = false;
    for (size_t i = 0; i < map->modules.count; i++) {
        const struct module *module = module_of(map->modules.items[i]);
        if (module->imported_vtable)
            return false;
        for (size_t j = 0; j < module->records.count; j++) {
            const zti_typeinfo *record = &module->records.items[j];
            if (is_need(record) && in_every_runtime(record->symbol))
                return false;
            needs_any |= is_need(record);
        }
    }
    return needs_any;
}

static bool build_process(struct link_map *map, struct link_map_options options, zti_error *error)
{
    struct file_cache *cache = map->cache;
    if (options.root) {
        const struct module *root = &options.root->file->modules.items[0];
        if (!join(map, options.root, ROLE_INPUT, nullptr, error))
            return false;
        map->program = root->info.kind == ZTI_MODULE_PROGRAM ? map->modules.items[0] : nullptr;
        map->search.root = root;
    }
    if (!join_all(map, &cache->preloads, ROLE_PRELOAD, error) ||
        (cache->link->cxx && !consult_driver(map, error)) || !load_dependencies(map, error) ||
        (!options.alone &&
         !(join_all(map, &cache->inputs, ROLE_INPUT, error) && load_dependencies(map, error))))
        return false;
    const bool ask = !cache->runtimes.count && !map->program && !link_map_runtime(map, nullptr) &&
                     (options.mending || needs_only_optional_types(map));
    return add_runtime(map, ask, error);
}

/* This machine's compiler says nothing of a link for another format. */
static const char *why_log_has_no_runtime(struct link_map *map)
{
    zti_target host;
    if (map->has_target || names_runtime(map->cache->link) || !target_from_host(&host, nullptr))
        return nullptr;
    for (size_t i = 0; i < map->modules.count; i++) {
        const char *format = module_of(map->modules.items[i])->log.format;
        if (format && !equal(format, format_of_target(&host)->name))
            return arena_format(&map->arena, "the log is of a %s link, whose runtime is not here",
                                format);
    }
    return nullptr;
}

static bool build_link(struct link_map *map, zti_error *error)
{
    const zti_link *link = map->cache->link;
    if (!join_all(map, &map->cache->inputs, ROLE_INPUT, error))
        return false;
    /* A cross linker's name is in its log. */
    for (size_t i = 0; !map->has_target && !names_runtime(link) && i < map->modules.count; i++) {
        const char *triple = module_of(map->modules.items[i])->log.triple;
        map->has_target = triple && target_from_triple(&map->target, triple, nullptr);
    }
    map->why_no_runtime = why_log_has_no_runtime(map);
    const bool has_runtime = link->runtimes.count || link_map_runtime(map, nullptr);
    return join_all(map, &map->cache->preloads, ROLE_DEPENDENCY, error) &&
           add_runtime(map, link->cxx || !(has_runtime || map->why_no_runtime), error);
}

/* A library need not say which C library it is for, so the first file that does say decides. */
static const zti_target *target_for_loader(const struct file_cache *cache,
                                           struct link_map_options options)
{
    const zti_target *target = options.target;
    if (!target && options.root)
        target = file_target(options.root->file);
    for (size_t i = 0; !options.only_plugins && !options.alone && i < cache->all.count &&
                       (!target || target->assumed_glibc);
         i++)
        target = file_target(cache->all.items[i]->file);
    return target;
}

/* A folder may hold libraries for several targets. Those of the others are left for later. */
static bool open_plugins(struct link_map *map, struct link_map_options options, zti_error *error)
{
    bool ok = true;
    for (size_t i = 0; ok && i < map->cache->plugins.count; i++) {
        const struct plugin *plugin = &map->cache->plugins.items[i];
        if (belongs_in(map, plugin->cached) || !(plugin->is_from_folder || options.only_plugins))
            ok = open_plugin(map, plugin->cached, plugin->is_global ? OPENED_GLOBAL : OPENED_LOCAL,
                             error);
    }
    if (map->unseen_runtime && !map->runtimes.count && !map->why_no_runtime)
        map->why_no_runtime =
            arena_format(&map->arena, "%s is part of the target's system, and was not found",
                         map->unseen_runtime);
    return ok;
}

bool link_map_build(struct link_map *map, struct file_cache *cache, struct link_map_options options,
                    zti_error *error)
{
    const zti_link *link = cache->link;
    *map =
        (struct link_map){.cache = cache,
                          .is_link = !options.only_plugins && !file_cache_holds_only_linked(cache),
                          .is_one_of_several = options.alone};
    map->loader = loader_for(target_for_loader(cache, options));
    map->search = (struct library_search){
        .arena = &map->arena,
        .files.sysroot = link->sysroot ? path_real(&map->arena, link->sysroot) : nullptr,
        .library_path = link->library_path,
        .for_linker = map->is_link || options.mending,
        .lacks_level = options.lacks_level,
    };
    if (options.target) {
        map->target = *options.target;
        map->has_target = true;
    }
    return open_scope(map, error) &&
           (options.only_plugins ||
            (map->is_link ? build_link(map, error) : build_process(map, options, error))) &&
           fill_first_scope(map, error) && open_plugins(map, options, error) &&
           (!options.with_unnamed || find_unnamed(map, error)) && index_definitions(map, error);
}

void link_map_free(struct link_map *map)
{
    for (size_t i = 0; i < map->modules.count; i++) {
        free(map->modules.items[i]->names.items);
        free(map->modules.items[i]->vtables.items);
    }
    for (size_t i = 0; i < map->local_scopes.count; i++)
        free(map->local_scopes.items[i].items);
    free(map->local_scopes.items);
    free(map->global_scope.items);
    free(map->modules.items);
    free(map->by_file.slots);
    free(map->runtimes.items);
    free(map->missing.items);
    free(map->maybe_missing.items);
    free(map->libraries.items);
    free(map->definitions.items);
    names_free(&map->library_names);
    free(map->by_name.slots);
    library_search_free(&map->search);
    arena_free(&map->arena);
}

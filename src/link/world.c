#include "link/world.h"

#include "abi/layout.h"
#include "base/path.h"
#include "link/loading.h"
#include "link/resolve.h"

const struct party *world_runtime(const struct world *world, const struct party *user)
{
    /* A linker does not look in the dependencies of its inputs, though the loader will. */
    const bool sees_dependencies = user ? module_is_linked(module_of(user)) : !world->is_link;
    for (size_t i = 0; i < world->runtimes.count; i++)
        if (sees_dependencies || world->runtimes.items[i]->role != ROLE_DEPENDENCY)
            return world->runtimes.items[i];
    return NULL;
}

static bool inputs_are_all(const struct shelf *shelf, unsigned kinds)
{
    for (size_t i = 0; i < shelf->inputs.count; i++) {
        const zti_file *file = shelf->inputs.items[i]->file;
        for (size_t j = 0; j < file->modules.count; j++)
            if (!(kinds >> file->modules.items[j].info.kind & 1))
                return false;
    }
    return shelf->inputs.count != 0;
}

bool shelf_holds_only_linked(const struct shelf *shelf)
{
    return inputs_are_all(shelf, 1U << ZTI_MODULE_LIBRARY | 1U << ZTI_MODULE_PROGRAM);
}

static bool driver_serves(const struct world *world)
{
    const struct shelf *shelf = world->shelf;
    const zti_target *found =
        shelf->runtimes.count ? file_target(shelf->runtimes.items[0]->file) : NULL;
    zti_target named;
    if (!found && shelf->driver.triple && target_from_triple(&named, shelf->driver.triple, NULL))
        found = &named;
    return !found || (target_is_elf(found) &&
                      (!world->has_target || targets_compatible(found, &world->target)));
}

/* A default compiler that is absent, or for another target, leaves the runtime unknown. */
static bool consult_driver(struct world *world, zti_error *error)
{
    struct shelf *shelf = world->shelf;
    const struct driver *driver = &shelf->driver;
    zti_error cause;
    if (!shelf_ask_driver(shelf, &cause)) {
        if (shelf->link->cxx || cause.status == ZTI_NO_MEMORY)
            return fail(error, cause.status, "%s", cause.message);
        world->why_no_runtime = arena_copy(&world->arena, cause.message);
    } else if (!driver_serves(world)) {
        world->why_no_runtime = arena_format(
            &world->arena, "'%s' builds for %s, which leaves no runtime for %s to read",
            driver->command, driver->triple ? driver->triple : "another target",
            world->has_target ? world->target.triple : "it");
    }
    world->loader.search.first =
        (zti_strings){driver->directories.items, driver->directories.count};
    if (!world->loader.search.sysroot)
        world->loader.search.sysroot = driver->sysroot;
    return true;
}

static bool add_runtime(struct world *world, bool ask_driver, zti_error *error)
{
    return (!ask_driver || consult_driver(world, error)) &&
           (world->why_no_runtime ||
            join_all(world, &world->shelf->runtimes, ROLE_RUNTIME, error)) &&
           load_dependencies(world, error);
}

/* A library that needs only, say, _Float16's type_info has no cause to depend on a runtime. */
static bool needs_only_optional_types(const struct world *world)
{
    bool needs_any = false;
    for (size_t i = 0; i < world->parties.count; i++) {
        const struct module *module = module_of(world->parties.items[i]);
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

static bool build_process(struct world *world, struct world_options options, zti_error *error)
{
    struct shelf *shelf = world->shelf;
    if (options.root) {
        const struct module *root = &options.root->file->modules.items[0];
        if (!join(world, options.root, ROLE_INPUT, NULL, error))
            return false;
        world->program = root->info.kind == ZTI_MODULE_PROGRAM ? options.root->party : NULL;
        world->loader.interpreter = root->interpreter;
    }
    if ((shelf->link->cxx && !consult_driver(world, error)) || !load_dependencies(world, error) ||
        (!options.alone &&
         !(join_all(world, &shelf->inputs, ROLE_INPUT, error) && load_dependencies(world, error))))
        return false;
    const bool ask = !shelf->runtimes.count && !world->program && !world_runtime(world, NULL) &&
                     (options.mending || needs_only_optional_types(world));
    return add_runtime(world, ask, error);
}

static bool build_link(struct world *world, zti_error *error)
{
    const zti_link *link = world->shelf->link;
    if (!join_all(world, &world->shelf->inputs, ROLE_INPUT, error))
        return false;
    /* A cross linker's name is in its log. */
    for (size_t i = 0;
         !world->has_target && !link->cxx && !link->runtimes.count && i < world->parties.count;
         i++) {
        const char *triple = module_of(world->parties.items[i])->log.triple;
        world->has_target = triple && target_from_triple(&world->target, triple, NULL);
    }
    return add_runtime(world, link->cxx || !(link->runtimes.count || world_runtime(world, NULL)),
                       error);
}

bool world_build(struct world *world, struct shelf *shelf, struct world_options options,
                 zti_error *error)
{
    const zti_link *link = shelf->link;
    shelf->worlds++;
    *world = (struct world){.shelf = shelf, .is_link = !shelf_holds_only_linked(shelf)};
    world->loader = (struct loader){
        .search.sysroot = link->sysroot ? path_real(&world->arena, link->sysroot) : NULL,
        .library_path = link->library_path,
        .generous = world->is_link || options.mending};
    if (options.target) {
        world->target = *options.target;
        world->has_target = true;
    }
    bool ok = world->is_link ? build_link(world, error) : build_process(world, options, error);
    for (size_t i = 0; ok && i < shelf->plugins.count; i++)
        ok = open_plugin(world, shelf->plugins.items[i], error);
    return ok && world_index(world, error);
}

void world_free(struct world *world)
{
    for (size_t i = 0; i < world->plugin_scopes.count; i++)
        free(world->plugin_scopes.items[i].items);
    free(world->plugin_scopes.items);
    free(world->parties.items);
    free(world->runtimes.items);
    names_free(&world->versions);
    free(world->missing.items);
    free(world->libraries.items);
    free(world->definitions.items);
    names_free(&world->library_names);
    names_free(&world->symbols);
    search_free(&world->loader.search);
    arena_free(&world->arena);
}

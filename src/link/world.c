#include "link/world.h"

#include "abi/layout.h"
#include "base/path.h"
#include "base/str.h"
#include "input/choose_target.h"
#include "link/resolve.h"

enum { MOST_LIBRARY_NAMES = 1 << 14 };

static bool name_library(struct world *world, const char *name, struct party *party,
                         zti_error *error)
{
    if (names_has(&world->library_names, name))
        return true;
    if (world->libraries.count == MOST_LIBRARY_NAMES)
        return bad_input(error, "more than %d libraries in one process", MOST_LIBRARY_NAMES);
    return (VEC_PUSH(&world->libraries, party) &&
            names_add(&world->library_names, name) != NOT_FOUND) ||
           no_memory(error);
}

static bool check_machine(struct world *world, const struct volume *volume, zti_error *error)
{
    zti_target target;
    if (!infer_target(volume->file, &target))
        return true;
    if (!world->has_target)
        world->target = target;
    world->has_target = true;
    world->loader.search.target = &world->target;
    world->target.relative_vtables |= target.relative_vtables;
    return targets_compatible(&world->target, &target) ||
           bad_input(error, "%s is for %s, and the rest is for %s", volume->file->path,
                     target.triple, world->target.triple);
}

static bool join(struct world *world, struct volume *volume, enum role role,
                 const struct party *parent, zti_error *error)
{
    if (volume->world == world->shelf->worlds)
        return true;
    volume->world = world->shelf->worlds;
    volume->party = NULL;
    for (size_t i = 0; i < volume->file->modules.count; i++) {
        const struct module *module = &volume->file->modules.items[i];
        struct party *party = arena_array(&world->arena, 1, sizeof *party);
        if (!party || !VEC_PUSH(&world->parties, party))
            return no_memory(error);
        *party = (struct party){
            {module, parent ? &parent->lineage : NULL}, volume, role, world->plugin_scopes.count};
        volume->party = i ? volume->party : party;
        const char *name = module->soname ? module->soname : path_base(module->info.path);
        if (module->info.kind == ZTI_MODULE_LIBRARY && !name_library(world, name, party, error))
            return false;
    }
    return check_machine(world, volume, error);
}

static bool join_all(struct world *world, const volume_vec *volumes, enum role role,
                     zti_error *error)
{
    for (size_t i = 0; i < volumes->count; i++)
        if (!join(world, volumes->items[i], role, world->program, error))
            return false;
    return true;
}

static bool answers_to(const struct volume *volume, const char *name)
{
    for (size_t i = 0; i < volume->file->modules.count; i++) {
        const struct module *module = &volume->file->modules.items[i];
        if (module->info.kind == ZTI_MODULE_LIBRARY &&
            equal(name, module->soname ? module->soname : path_base(module->info.path)))
            return true;
    }
    return false;
}

/* A file that the user named, and that stands for the dependency `name`. */
static struct volume *offered_for(const struct shelf *shelf, const char *name, enum role *role)
{
    *role = ROLE_INPUT;
    for (size_t i = 0; i < shelf->inputs.count; i++)
        if (answers_to(shelf->inputs.items[i], name))
            return shelf->inputs.items[i];
    *role = ROLE_RUNTIME;
    for (size_t i = 0; i < shelf->runtimes.count; i++) {
        const struct module *module = volume_module(shelf->runtimes.items[i]);
        const bool is_stand_in = module && !(module->soname && is_runtime_name(module->soname));
        if (answers_to(shelf->runtimes.items[i], name) || (is_stand_in && is_runtime_name(name)))
            return shelf->runtimes.items[i];
    }
    return NULL;
}

static bool load(struct world *world, struct party *party, const char *name, struct party **loaded,
                 zti_error *error)
{
    const size_t known = names_find(&world->library_names, name);
    if (known != NOT_FOUND) {
        *loaded = world->libraries.items[known];
        return true;
    }
    /* What a runtime needs matters to a link only if it is the other half of the runtime. */
    const bool for_runtime = party->role == ROLE_RUNTIME;
    if (for_runtime && !is_runtime_name(name))
        return true;
    enum role role = ROLE_INPUT;
    struct volume *volume = for_runtime ? NULL : offered_for(world->shelf, name, &role);
    if (!volume) {
        role = for_runtime ? ROLE_RUNTIME : ROLE_DEPENDENCY;
        struct loader *loader = &world->loader;
        const bool was_generous = loader->generous;
        loader->generous |= for_runtime;
        const char *path = loader_find(&world->arena, loader, &party->lineage, name);
        loader->generous = was_generous;
        if (!path && !VEC_PUSH(&world->missing, ((struct missing_library){party, name})))
            return no_memory(error);
        if (!arena_ok(&world->arena, error) ||
            (path && !shelf_take(world->shelf, path, READ_REGULAR, &volume, error)))
            return false;
    }
    if (volume && !join(world, volume, role, party, error))
        return false;
    *loaded = volume ? volume->party : NULL;
    return name_library(world, name, *loaded, error);
}

/* Breadth first, as the loader goes. */
static bool load_dependencies(struct world *world, zti_error *error)
{
    for (size_t i = 0; i < world->parties.count; i++) {
        struct party *party = world->parties.items[i];
        const zti_strings needed = module_of(party)->needed;
        if (party->dependencies || !needed.count)
            continue;
        party->dependencies = arena_array(&world->arena, needed.count, sizeof(struct party *));
        if (!party->dependencies)
            return no_memory(error);
        for (size_t j = 0; j < needed.count; j++) {
            party->dependencies[j] = NULL;
            if (!load(world, party, needed.items[j], &party->dependencies[j], error))
                return false;
        }
    }
    return true;
}

static bool add_to_scope(party_vec *scope, struct party *party)
{
    for (size_t i = 0; party && i < scope->count; i++)
        if (scope->items[i] == party)
            return true;
    return !party || party->scope == GLOBAL_SCOPE || VEC_PUSH(scope, party);
}

/* RTLD_LOCAL: the plug-in and its dependencies see each other, after the global scope. */
static bool open_plugin(struct world *world, struct volume *volume, zti_error *error)
{
    const struct module *module = volume_module(volume);
    if (!module || module->info.kind != ZTI_MODULE_LIBRARY)
        return bad_input(error, "%s: a plug-in must be a shared library", volume->file->path);
    if (!VEC_PUSH(&world->plugin_scopes, (party_vec){0}))
        return no_memory(error);
    if (!join(world, volume, ROLE_PLUGIN, world->program, error) ||
        !load_dependencies(world, error))
        return false;
    party_vec *scope = &world->plugin_scopes.items[world->plugin_scopes.count - 1];
    bool ok = add_to_scope(scope, volume->party);
    for (size_t i = 0; ok && i < scope->count; i++)
        for (size_t j = 0; ok && j < module_of(scope->items[i])->needed.count; j++)
            ok = add_to_scope(scope, scope->items[i]->dependencies[j]);
    return ok || no_memory(error);
}

const struct party *world_runtime(const struct world *world)
{
    for (size_t i = 0; i < world->parties.count; i++) {
        const struct party *party = world->parties.items[i];
        if (module_of(party)->exports_runtime ||
            (party->role == ROLE_RUNTIME && module_of(party)->info.kind == ZTI_MODULE_LIST))
            return party;
    }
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

static bool consult_driver(struct world *world, zti_error *error)
{
    struct shelf *shelf = world->shelf;
    const bool has_only_logs =
        shelf->inputs.count ? inputs_are_all(shelf, 1U << ZTI_MODULE_LOG) : world->has_named_types;
    zti_error cause;
    if (!shelf_ask_driver(shelf, &cause)) {
        if (shelf->link->cxx || !has_only_logs || cause.status == ZTI_NO_MEMORY)
            return fail(error, cause.status, "%s", cause.message);
        world->log_alone = true;
    } else if (!driver_serves(world)) {
        if (!has_only_logs)
            return bad_input(error,
                             "'%s' builds for %s, which leaves no runtime for %s to read; give "
                             "--cxx or --runtime, the linker's log, or --types",
                             shelf->driver.command,
                             shelf->driver.triple ? shelf->driver.triple : "another target",
                             world->has_target ? world->target.triple : "it");
        world->log_alone = true;
    }
    world->loader.search.first =
        (zti_strings){shelf->driver.directories.items, shelf->driver.directories.count};
    if (!world->loader.search.sysroot)
        world->loader.search.sysroot = shelf->driver.sysroot;
    return true;
}

static bool add_runtime(struct world *world, bool ask_driver, zti_error *error)
{
    return (!ask_driver || consult_driver(world, error)) &&
           (world->log_alone || join_all(world, &world->shelf->runtimes, ROLE_RUNTIME, error)) &&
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
    if (options.program) {
        if (!join(world, options.program, ROLE_INPUT, NULL, error))
            return false;
        world->program = options.program->party;
        world->loader.interpreter = options.program->file->modules.items[0].interpreter;
    }
    if ((shelf->link->cxx && !consult_driver(world, error)) || !load_dependencies(world, error))
        return false;
    for (size_t i = 0; i < shelf->inputs.count; i++) {
        struct volume *volume = shelf->inputs.items[i];
        const struct module *module = volume_module(volume);
        const bool is_other_program =
            options.program && module && module->info.kind == ZTI_MODULE_PROGRAM;
        if (!is_other_program && !join(world, volume, ROLE_INPUT, world->program, error))
            return false;
    }
    if (!load_dependencies(world, error))
        return false;
    const bool ask = !shelf->runtimes.count && !world->program && !world_runtime(world) &&
                     (options.mending || needs_only_optional_types(world));
    return add_runtime(world, ask, error);
}

bool world_build(struct world *world, struct shelf *shelf, struct world_options options,
                 zti_error *error)
{
    const zti_link *link = shelf->link;
    shelf->worlds++;
    *world = (struct world){.shelf = shelf,
                            .has_named_types = options.has_named_types,
                            .is_link = !shelf_holds_only_linked(shelf)};
    world->loader = (struct loader){
        .search.sysroot = link->sysroot ? path_real(&world->arena, link->sysroot) : NULL,
        .library_path = link->library_path,
        .generous = world->is_link || options.mending};
    if (options.target) {
        world->target = *options.target;
        world->has_target = true;
    }
    bool ok =
        world->is_link
            ? join_all(world, &shelf->inputs, ROLE_INPUT, error) &&
                  add_runtime(world, link->cxx || !(link->runtimes.count || world_runtime(world)),
                              error)
            : build_process(world, options, error);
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
    free(world->missing.items);
    free(world->libraries.items);
    free(world->definitions.items);
    names_free(&world->library_names);
    names_free(&world->symbols);
    search_free(&world->loader.search);
    arena_free(&world->arena);
}

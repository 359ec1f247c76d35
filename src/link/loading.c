#include "link/loading.h"

#include "base/str.h"
#include "input/choose_target.h"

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

    return targets_compatible(&world->target, &target) ||
           bad_input(error, "%s is for %s, and the rest is for %s", volume->file->path,
                     target.triple, world->target.triple);
}

/* Notes what others will look for a party by. */
static bool enrol(struct world *world, struct party *party, zti_error *error)
{
    const struct module *module = module_of(party);
    const bool is_runtime = module->exports_runtime ||
                            (party->role == ROLE_RUNTIME && module->info.kind == ZTI_MODULE_LIST);
    bool ok = !is_runtime || VEC_PUSH(&world->runtimes, party);
    for (size_t i = 0; ok && i < module->versions.count; i++)
        ok = names_add(&world->versions, module->versions.items[i]) != NOT_FOUND;
    return (ok || no_memory(error)) && (module->info.kind != ZTI_MODULE_LIBRARY ||
                                        name_library(world, module_soname(module), party, error));
}

bool join(struct world *world, struct volume *volume, enum role role, const struct party *parent,
          zti_error *error)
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
        if (!enrol(world, party, error))
            return false;
    }
    return check_machine(world, volume, error);
}

bool join_all(struct world *world, const volume_vec *volumes, enum role role, zti_error *error)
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
        if (module->info.kind == ZTI_MODULE_LIBRARY && equal(name, module_soname(module)))
            return true;
    }
    return false;
}

/* A runtime without the name of a known one, such as a symbol list, may stand for any. */
static bool is_stand_in(const struct volume *runtime)
{
    const struct module *module = volume_module(runtime);
    return module && !(module->soname && is_runtime_name(module->soname));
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
        struct volume *runtime = shelf->runtimes.items[i];
        if (answers_to(runtime, name) || (is_stand_in(runtime) && is_runtime_name(name)))
            return runtime;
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
        if (loader->attempts > MOST_LOADER_ATTEMPTS)
            return bad_input(error, "%s: its libraries would take more than %d directories to find",
                             module_of(party)->info.path, MOST_LOADER_ATTEMPTS);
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
bool load_dependencies(struct world *world, zti_error *error)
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
bool open_plugin(struct world *world, struct volume *volume, zti_error *error)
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

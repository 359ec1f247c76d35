#include "link/resolve.h"

#include "base/str.h"
#include "link/scope.h"

static bool linker_sees(const struct occurrence *definition, const struct occurrence *need)
{
    const unsigned traits = definition->record->traits;
    /* A linker does not look in the dependencies of its inputs. */
    if (definition->loaded->role == ROLE_DEPENDENCY || definition->loaded->scope != GLOBAL_SCOPE)
        return false;
    if (module_of(definition->loaded)->info.kind == ZTI_MODULE_OBJECT)
        return traits & ZTI_GLOBAL;
    return (traits & ZTI_EXPORTED) && !(need->record->traits & ZTI_RESTRICTED);
}

static bool linker_takes_version(const struct occurrence *definition, const struct occurrence *need)
{
    const char *offered = definition->record->version;
    const char *wanted = need->record->version;
    if (!wanted)
        return !(definition->record->traits & ZTI_OLD_VERSION);
    return !offered || equal(offered, wanted);
}

bool is_visible_to(const struct link_map *map, const struct occurrence *definition,
                   const struct occurrence *need)
{
    if (!module_is_linked(module_of(need->loaded)))
        return linker_sees(definition, need);
    return (definition->record->traits & ZTI_EXPORTED) &&
           is_in_scope_of(map, definition->loaded, need->loaded);
}

const struct occurrence *resolve(const struct link_map *map, const struct occurrence *need)
{
    if (module_is_linked(module_of(need->loaded)))
        return map->loader->bind(map, need);
    const struct occurrence *each = definitions_of(map, need->record->symbol);
    while (each && !(linker_sees(each, need) && linker_takes_version(each, need)))
        each = each->next;
    return each;
}

/* The linker found it there, and the system has the library, though this disk has not. */
static bool is_from_unseen_library(const struct link_map *map, const zti_typeinfo *need)
{
    const struct loader *loader = map->loader;
    return need->library && loader->is_always_present && !library_named(map, need->library) &&
           loader->is_always_present(&map->search, need->library);
}

/* A log is the linker's word, which outranks a runtime that zti only guessed at. */
static bool is_met(const struct link_map *map, const struct occurrence *need)
{
    const struct occurrence *definition = resolve(map, need);
    if (!definition && is_from_unseen_library(map, need->record))
        return true;
    if (!definition || module_of(need->loaded)->info.kind != ZTI_MODULE_LOG)
        return definition != NULL;
    const zti_link *link = map->cache->link;
    const bool is_guess =
        definition->loaded->role == ROLE_RUNTIME && !link->cxx && !link->runtimes.count;
    return !is_guess && !module_of(need->loaded)->log.lacks_runtime;
}

static bool add_unmet(const struct link_map *map, const struct loaded_module *loaded,
                      const record_vec *records, struct names *seen, occurrence_vec *unmet)
{
    for (size_t i = 0; loaded->role != ROLE_RUNTIME && i < records->count; i++) {
        const struct occurrence need = {&records->items[i], loaded};
        const char *key = need.record->symbol[0] ? need.record->symbol : need.record->name;
        if (is_need(need.record) && !is_met(map, &need) && !names_has(seen, key) &&
            (names_add(seen, key) == NOT_FOUND || !VEC_PUSH(unmet, need)))
            return false;
    }
    return true;
}

/* These tell the least about a need, so they come last and do not hide a module that tells more. */
static bool is_hearsay(const struct loaded_module *loaded)
{
    return loaded->left_out || module_of(loaded)->info.kind == ZTI_MODULE_LOG;
}

static bool find_unmet(const struct link_map *map, bool vtables, occurrence_vec *unmet,
                       zti_error *error)
{
    struct names seen = {0};
    bool ok = true;
    unmet->count = 0;
    for (int hearsay = 0; hearsay <= 1; hearsay++)
        for (size_t i = 0; ok && i < map->modules.count; i++) {
            const struct loaded_module *loaded = map->modules.items[i];
            const struct module *module = module_of(loaded);
            if (is_hearsay(loaded) == hearsay)
                ok = add_unmet(map, loaded, vtables ? &module->vtable_symbols : &module->records,
                               &seen, unmet);
        }
    names_free(&seen);
    return ok || no_memory(error);
}

bool find_unmet_needs(const struct link_map *map, occurrence_vec *unmet, zti_error *error)
{
    return find_unmet(map, false, unmet, error);
}

bool find_unmet_vtables(const struct link_map *map, occurrence_vec *unmet, zti_error *error)
{
    return find_unmet(map, true, unmet, error);
}

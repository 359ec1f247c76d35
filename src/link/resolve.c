#include "link/resolve.h"

#include "abi/layout.h"
#include "base/str.h"
#include "link/scope.h"

bool lacks_import_slot(const struct link_map *map, const struct occurrence *definition,
                       const struct occurrence *need)
{
    return (need->record->traits & ~definition->record->traits & ZTI_DLLIMPORT) &&
           module_of(definition->loaded)->info.kind == ZTI_MODULE_OBJECT &&
           !map->cache->driver.uses_lld;
}

static bool linker_sees(const struct link_map *map, const struct occurrence *definition,
                        const struct occurrence *need)
{
    const unsigned traits = definition->record->traits;
    if (!is_seen_by_linker(definition->loaded) || definition->loaded->scope != GLOBAL_SCOPE)
        return false;
    if (module_of(definition->loaded)->info.kind == ZTI_MODULE_OBJECT)
        return (traits & ZTI_GLOBAL) && !lacks_import_slot(map, definition, need);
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
        return linker_sees(map, definition, need);
    return (definition->record->traits & ZTI_EXPORTED) &&
           is_in_scope_of(map, definition->loaded, need->loaded);
}

const struct occurrence *resolve(const struct link_map *map, const struct occurrence *need)
{
    if (module_is_linked(module_of(need->loaded)))
        return map->loader->bind(map, need);
    const struct occurrence *each = definitions_of(map, need->record->symbol);
    while (each && !(linker_sees(map, each, need) && linker_takes_version(each, need)))
        each = each->next;
    return each;
}

static bool is_unseen(const struct link_map *map, const char *library)
{
    return !library_named(map, library) && every_system_has(map->loader, library);
}

/* The linker found it there, and the system has the library, though this disk has not. */
const char *unseen_provider(const struct link_map *map, const struct occurrence *need)
{
    const char *library = need->record->library;
    if (!map->loader->is_always_present || !module_is_linked(module_of(need->loaded)))
        return nullptr;
    const struct occurrence *bound = resolve(map, need);
    if (bound)
        library = is_own(bound->record) ? nullptr : bound->record->library;
    else if (!library && in_every_runtime(need->record->symbol))
        return map->unseen_runtime;
    if (!library || is_unseen(map, library))
        return library;
    const struct loaded_module *umbrella = dependency_named(need->loaded, library);
    const struct linkage *linkage = umbrella ? &module_of(umbrella)->linkage : nullptr;
    for (size_t i = 0; linkage && i < linkage->dependency_count; i++)
        if (linkage->dependencies[i].reexported && is_unseen(map, linkage->dependencies[i].name))
            return linkage->dependencies[i].name;
    return nullptr;
}

bool is_met(const struct link_map *map, const struct occurrence *need)
{
    return resolve(map, need) || unseen_provider(map, need);
}

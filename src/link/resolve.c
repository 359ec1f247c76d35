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

bool is_met(const struct link_map *map, const struct occurrence *need)
{
    return resolve(map, need) || is_from_unseen_library(map, need->record);
}

#include "link/scope.h"

static size_t newest_scope(const struct link_map *map)
{
    return map->local_scopes.count - 1;
}

bool open_scope(struct link_map *map, zti_error *error)
{
    return VEC_PUSH(&map->local_scopes, (loaded_vec){}) || no_memory(error);
}

static bool add_member(struct link_map *map, struct loaded_module *loaded, enum opening opening)
{
    const size_t scope = newest_scope(map);
    if (!loaded || loaded->last_scope == scope)
        return true;
    loaded->last_scope = scope;
    const bool is_global =
        map->loader->is_global ? map->loader->is_global(loaded, opening) : opening != OPENED_LOCAL;
    if (is_global && loaded->global_since == NO_SCOPE) {
        loaded->global_since = scope;
        if (!VEC_PUSH(&map->global_scope, loaded))
            return false;
    }
    return VEC_PUSH(&map->local_scopes.items[scope], loaded);
}

bool fill_first_scope(struct link_map *map, zti_error *error)
{
    for (size_t i = 0; i < map->modules.count; i++)
        if (!add_member(map, map->modules.items[i], OPENED_AT_START))
            return no_memory(error);
    return true;
}

bool fill_plugin_scope(struct link_map *map, struct loaded_module *plugin, enum opening opening,
                       zti_error *error)
{
    const loaded_vec *members = &map->local_scopes.items[newest_scope(map)];
    bool ok = add_member(map, plugin, opening);
    for (size_t i = 0; ok && i < members->count; i++)
        for (size_t j = 0; ok && j < module_of(members->items[i])->linkage.dependency_count; j++)
            ok = add_member(map, members->items[i]->dependencies[j], opening);
    return ok || no_memory(error);
}

bool is_in_scope_of(const struct link_map *map, const struct loaded_module *provider,
                    const struct loaded_module *user)
{
    const loaded_vec members = map->local_scopes.items[user->scope];
    bool found = provider->global_since <= user->scope;
    for (size_t i = 0; !found && i < members.count; i++)
        found = members.items[i] == provider;
    return found;
}

const struct occurrence *search_scopes(const struct link_map *map,
                                       const struct occurrence *reference, definition_test *accepts)
{
    const struct loaded_module *user = reference->loaded;
    const struct copies *copies = copies_of(map, reference->record->symbol);
    if (!copies)
        return nullptr;
    for (const struct occurrence *each = copies->first_global;
         each && each->loaded->global_since <= user->scope; each = each->next_global)
        if (accepts(each, reference))
            return each;
    const loaded_vec members = map->local_scopes.items[user->scope];
    for (size_t i = 0; i < members.count; i++)
        for (const struct occurrence *each = members.items[i]->global_since > user->scope
                                                 ? copy_in(copies, members.items[i])
                                                 : nullptr;
             each && each->loaded == members.items[i]; each = each->next)
            if (accepts(each, reference))
                return each;
    return nullptr;
}

#include "link/scope.h"

static bool make_global(struct link_map *map, struct loaded_module *loaded, size_t since)
{
    if (loaded->global_since != NEVER_GLOBAL)
        return true;
    loaded->global_since = since;
    return VEC_PUSH(&map->global_scope, loaded);
}

bool open_global_scope(struct link_map *map, zti_error *error)
{
    for (size_t i = 0; i < map->modules.count; i++)
        if (!make_global(map, map->modules.items[i], GLOBAL_SCOPE))
            return no_memory(error);
    return true;
}

static bool add_member(struct link_map *map, struct loaded_module *loaded)
{
    const size_t scope = map->local_scopes.count;
    if (!loaded || loaded->last_scope == scope)
        return true;
    loaded->last_scope = scope;
    return VEC_PUSH(&map->local_scopes.items[scope - 1], loaded);
}

bool fill_local_scope(struct link_map *map, struct loaded_module *plugin, zti_error *error)
{
    const loaded_vec *members = &map->local_scopes.items[map->local_scopes.count - 1];
    bool ok = add_member(map, plugin);
    for (size_t i = 0; ok && i < members->count; i++)
        for (size_t j = 0; ok && j < module_of(members->items[i])->linkage.dependency_count; j++)
            ok = add_member(map, members->items[i]->dependencies[j]);
    return ok || no_memory(error);
}

static loaded_vec local_scope_of(const struct link_map *map, const struct loaded_module *user)
{
    return user->scope == GLOBAL_SCOPE ? (loaded_vec){0} : map->local_scopes.items[user->scope - 1];
}

bool is_in_scope_of(const struct link_map *map, const struct loaded_module *provider,
                    const struct loaded_module *user)
{
    const loaded_vec members = local_scope_of(map, user);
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
        return NULL;
    for (const struct occurrence *each = copies->first_global;
         each && each->loaded->global_since <= user->scope; each = each->next_global)
        if (accepts(map, each, reference))
            return each;
    const loaded_vec members = local_scope_of(map, user);
    for (size_t i = 0; i < members.count; i++)
        for (const struct occurrence *each = copy_in(copies, members.items[i]);
             each && each->loaded == members.items[i]; each = each->next)
            if (accepts(map, each, reference))
                return each;
    return NULL;
}

#include "link/resolve.h"

#include "base/str.h"

bool link_map_index(struct link_map *map, zti_error *error)
{
    size_t total = 0;
    for (size_t i = 0; i < map->modules.count; i++)
        total += module_of(map->modules.items[i])->records.count;
    names_free(&map->symbols);
    map->definitions.count = 0;
    struct occurrence *occurrences = arena_array(&map->arena, total, sizeof *occurrences);
    if (!occurrences || !names_reserve(&map->symbols, total) ||
        !VEC_RESERVE(&map->definitions, total))
        return no_memory(error);
    /* Backwards, so that each chain comes out in load order. */
    for (size_t i = map->modules.count; i-- > 0;) {
        const struct loaded_module *loaded = map->modules.items[i];
        const record_vec *records = &module_of(loaded)->records;
        for (size_t j = records->count; j-- > 0;) {
            if (!is_own(&records->items[j]))
                continue;
            const size_t number = names_add(&map->symbols, records->items[j].symbol);
            if (number == map->definitions.count)
                map->definitions.items[map->definitions.count++] = NULL;
            *occurrences =
                (struct occurrence){&records->items[j], loaded, map->definitions.items[number]};
            map->definitions.items[number] = occurrences++;
        }
    }
    return true;
}

bool link_map_load_contents(struct link_map *map, zti_error *error)
{
    for (size_t i = 0; i < map->modules.count; i++)
        if (!cached_file_load_contents(map->modules.items[i]->cached, error))
            return false;
    return link_map_index(map, error);
}

const struct occurrence *definitions_of(const struct link_map *map, const char *symbol)
{
    const size_t number = names_find(&map->symbols, symbol);
    return number == NOT_FOUND ? NULL : map->definitions.items[number];
}

/* Where `loaded` comes in the lookup order of `user`, past the global scope; SIZE_MAX if nowhere.
 */
static size_t rank_of(const struct link_map *map, const struct loaded_module *loaded,
                      const struct loaded_module *user)
{
    if (loaded->scope == GLOBAL_SCOPE)
        return 0;
    const loaded_vec *scope =
        user->scope == GLOBAL_SCOPE ? NULL : &map->plugin_scopes.items[user->scope - 1];
    for (size_t i = 0; scope && i < scope->count; i++)
        if (scope->items[i] == loaded)
            return i + 1;
    return SIZE_MAX;
}

bool is_visible_to(const struct link_map *map, const struct occurrence *definition,
                   const struct occurrence *need)
{
    const unsigned traits = definition->record->traits;
    if (rank_of(map, definition->loaded, need->loaded) == SIZE_MAX)
        return false;
    if (module_is_linked(module_of(need->loaded)))
        return traits & ZTI_EXPORTED;
    /* A linker does not look in the dependencies of its inputs. */
    if (definition->loaded->role == ROLE_DEPENDENCY)
        return false;
    if ((need->record->traits & ZTI_RESTRICTED) &&
        module_of(definition->loaded)->info.kind != ZTI_MODULE_OBJECT)
        return false;
    return traits & (module_of(definition->loaded)->info.kind == ZTI_MODULE_OBJECT ? ZTI_GLOBAL
                                                                                   : ZTI_EXPORTED);
}

static bool versions_agree(const struct link_map *map, const struct occurrence *definition,
                           const struct occurrence *need)
{
    const zti_typeinfo *offered = definition->record;
    const char *wanted = need->record->version;
    if (wanted && offered->version)
        return equal(offered->version, wanted);
    /* An unversioned symbol will do, but the loader first checks that the version exists. */
    if (wanted)
        return !module_of(definition->loaded)->versions.count || names_has(&map->versions, wanted);
    return !(offered->traits & ZTI_OLD_VERSION) || module_is_linked(module_of(need->loaded));
}

static const struct occurrence *lookup(const struct link_map *map, const struct occurrence *need,
                                       bool by_name)
{
    const struct occurrence *best = NULL;
    size_t best_rank = SIZE_MAX;
    for (const struct occurrence *each = definitions_of(map, need->record->symbol);
         each && best_rank; each = each->next) {
        const size_t rank = rank_of(map, each->loaded, need->loaded);
        const bool offers_name = by_name && (each->record->traits & ZTI_NAME_INTERPOSABLE);
        if (rank < best_rank && (offers_name || is_visible_to(map, each, need)) &&
            versions_agree(map, each, need)) {
            best = each;
            best_rank = rank;
        }
    }
    return best;
}

const struct occurrence *resolve(const struct link_map *map, const struct occurrence *need)
{
    return lookup(map, need, false);
}

bool binds_locally(const struct occurrence *definition)
{
    const unsigned traits = definition->record->traits;
    return !(traits & ZTI_EXPORTED) || !(traits & (ZTI_INTERPOSABLE | ZTI_NAME_INTERPOSABLE)) ||
           module_of(definition->loaded)->info.kind == ZTI_MODULE_PROGRAM;
}

const struct occurrence *identity_of(const struct link_map *map,
                                     const struct occurrence *definition)
{
    const struct occurrence *object =
        binds_locally(definition) ? NULL : lookup(map, definition, false);
    object = object ? object : definition;
    const struct occurrence *name =
        object->record->traits & ZTI_NAME_INTERPOSABLE ? lookup(map, object, true) : NULL;
    return name ? name : object;
}

/* A log is the linker's word, which outranks a runtime that zti only guessed at. */
static bool is_met(const struct link_map *map, const struct occurrence *need)
{
    const struct occurrence *definition = resolve(map, need);
    if (!definition || module_of(need->loaded)->info.kind != ZTI_MODULE_LOG)
        return definition != NULL;
    const zti_link *link = map->cache->link;
    const bool is_guess =
        definition->loaded->role == ROLE_RUNTIME && !link->cxx && !link->runtimes.count;
    return !is_guess && !module_of(need->loaded)->log.lacks_runtime;
}

static bool add_unmet(const struct link_map *map, const struct loaded_module *loaded,
                      struct names *seen, occurrence_vec *unmet)
{
    const record_vec *records = &module_of(loaded)->records;
    for (size_t i = 0; loaded->role != ROLE_RUNTIME && i < records->count; i++) {
        const struct occurrence need = {&records->items[i], loaded, NULL};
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

bool find_unmet_needs(const struct link_map *map, occurrence_vec *unmet, zti_error *error)
{
    const loaded_vec *modules = &map->modules;
    struct names seen = {0};
    bool ok = true;
    unmet->count = 0;
    for (size_t i = 0; ok && i < modules->count; i++)
        ok = is_hearsay(modules->items[i]) || add_unmet(map, modules->items[i], &seen, unmet);
    for (size_t i = 0; ok && i < modules->count; i++)
        ok = !is_hearsay(modules->items[i]) || add_unmet(map, modules->items[i], &seen, unmet);
    names_free(&seen);
    return ok || no_memory(error);
}

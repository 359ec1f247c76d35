#include "link/extraction.h"

#include "base/path.h"
#include "base/str.h"

bool link_order_read(struct link_order *order, const struct link_map *map, zti_error *error)
{
    const struct file_cache *cache = map->cache;
    const cached_vec *const parts[] = {&cache->inputs, &cache->linked_by_driver};
    *order = (struct link_order){};
    if (!map->is_link)
        return true;
    order->places = calloc(cache->all.count + 1, sizeof *order->places);
    if (!order->places)
        return no_memory(error);
    for (size_t i = map->modules.count; i-- > 0;)
        order->places[map->modules.items[i]->cached->number].first_module = i;
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        for (size_t j = 0; j < parts[i]->count; j++) {
            if (!VEC_PUSH(&order->files, parts[i]->items[j]))
                return no_memory(error);
            order->places[parts[i]->items[j]->number].last_turn = order->files.count;
        }
    return true;
}

void link_order_free(struct link_order *order)
{
    free(order->files.items);
    free(order->places);
}

bool comes_before(const struct link_order *order, const struct loaded_module *provider,
                  const struct loaded_module *user)
{
    const size_t turn = order->places ? order->places[provider->cached->number].last_turn : 0;
    return turn && turn < order->places[user->cached->number].last_turn;
}

bool has_own_objects(const struct link_map *map)
{
    for (size_t i = 0; i < map->modules.count; i++) {
        const struct loaded_module *loaded = map->modules.items[i];
        if (loaded->role == ROLE_INPUT && !is_archive_member(loaded) &&
            module_of(loaded)->info.kind == ZTI_MODULE_OBJECT)
            return true;
    }
    return false;
}

struct name_state {
    const struct loaded_module *provider; /* a member that defines it */
    size_t turn;                          /* in which that member is to be had */
    bool is_wanted, is_defined;
};

struct extraction {
    struct names names;
    VEC(struct name_state) states; /* by number in names */
    VEC(size_t) pending;           /* names to look for in this turn */
    bool *is_passed_over;
    size_t turn;
    const struct loaded_module *current;
    bool is_wanted; /* the current library has something that the link lacks */
    zti_error *error;
};

static bool is_offered(const struct symbol *symbol)
{
    return (symbol->traits & ZTI_DEFINED) && (symbol->traits & ZTI_GLOBAL);
}

static struct name_state *state_of(struct extraction *extraction, const char *name)
{
    const size_t number = names_add(&extraction->names, name);
    if (number == NOT_FOUND || (number == extraction->states.count &&
                                !VEC_PUSH(&extraction->states, (struct name_state){})))
        return nullptr;
    return &extraction->states.items[number];
}

static bool look_for(struct extraction *extraction, const struct name_state *state)
{
    return !state->is_wanted || state->is_defined ||
           VEC_PUSH(&extraction->pending, (size_t)(state - extraction->states.items));
}

static bool offer_symbol(void *context, const struct symbol *symbol)
{
    struct extraction *extraction = context;
    if (!is_offered(symbol))
        return true;
    struct name_state *state = state_of(extraction, symbol->name);
    if (!state || state->turn == extraction->turn)
        return state;
    state->provider = extraction->current;
    state->turn = extraction->turn;
    return look_for(extraction, state);
}

static bool take_symbol(void *context, const struct symbol *symbol)
{
    const bool is_wanted = !(symbol->traits & (ZTI_DEFINED | ZTI_WEAK));
    if (!is_wanted && !is_offered(symbol))
        return true;
    struct name_state *state = state_of(context, symbol->name);
    if (!state)
        return false;
    state->is_wanted |= is_wanted;
    state->is_defined |= !is_wanted;
    return look_for(context, state);
}

static bool test_symbol(void *context, const struct symbol *symbol)
{
    struct extraction *extraction = context;
    const size_t number =
        is_offered(symbol) ? names_find(&extraction->names, symbol->name) : NOT_FOUND;
    if (number < extraction->states.count)
        extraction->is_wanted |= extraction->states.items[number].is_wanted &&
                                 !extraction->states.items[number].is_defined;
    return true;
}

static bool walk(struct extraction *extraction, const struct loaded_module *loaded,
                 bool (*visit)(void *, const struct symbol *))
{
    extraction->current = loaded;
    return module_symbols(module_of(loaded), visit, extraction, extraction->error);
}

static bool take(struct extraction *extraction, const struct loaded_module *loaded)
{
    extraction->is_passed_over[loaded->number] = false;
    return walk(extraction, loaded, take_symbol);
}

static bool take_pending(struct extraction *extraction)
{
    bool ok = true;
    for (size_t i = 0; ok && i < extraction->pending.count; i++) {
        const struct name_state state = extraction->states.items[extraction->pending.items[i]];
        if (!state.is_defined && state.turn == extraction->turn)
            ok = take(extraction, state.provider);
    }
    extraction->pending.count = 0;
    return ok;
}

static bool meet(struct extraction *extraction, const struct loaded_module *loaded, bool in_order)
{
    if (!extraction->is_passed_over[loaded->number])
        return true;
    if (is_archive_member(loaded) && !loaded->cached->is_whole)
        return walk(extraction, loaded, offer_symbol);
    extraction->is_wanted = !(in_order && loaded->cached->is_as_needed) ||
                            module_of(loaded)->info.kind != ZTI_MODULE_LIBRARY;
    return (extraction->is_wanted || walk(extraction, loaded, test_symbol)) &&
           (!extraction->is_wanted || take(extraction, loaded));
}

static const bool *extract(struct link_map *map, const struct link_order *order, bool in_order,
                           zti_error *error)
{
    struct extraction extraction = {.turn = 1, .error = error};
    extraction.is_passed_over = arena_array(&map->arena, map->modules.count, sizeof(bool));
    bool ok = (extraction.is_passed_over && take_symbol(&extraction, &(struct symbol){"main"})) ||
              no_memory(error);
    const string_vec *wanted = &map->cache->driver.link.wanted;
    for (size_t i = 0; ok && i < wanted->count; i++)
        ok = take_symbol(&extraction, &(struct symbol){wanted->items[i]}) || no_memory(error);
    for (size_t i = 0; ok && i < map->modules.count; i++)
        extraction.is_passed_over[i] = map->modules.items[i]->role == ROLE_INPUT &&
                                       module_has_contents(module_of(map->modules.items[i]));
    for (size_t i = 0; ok && i < order->files.count; i++) {
        const struct cached_file *file = order->files.items[i];
        const size_t first = order->places[file->number].first_module;
        for (size_t j = 0; ok && j < file->file->modules.count; j++)
            ok = meet(&extraction, map->modules.items[first + j], in_order);
        ok = ok && (!in_order || take_pending(&extraction));
        extraction.turn += in_order;
    }
    ok = ok && take_pending(&extraction);
    names_free(&extraction.names);
    free(extraction.states.items);
    free(extraction.pending.items);
    return ok ? extraction.is_passed_over : nullptr;
}

const bool *find_passed_over(struct link_map *map, const struct link_order *order, zti_error *error)
{
    return extract(map, order, true, error);
}

bool mark_left_out(struct link_map *map, const struct link_order *order, zti_error *error)
{
    bool has_member = false;
    for (size_t i = 0; i < map->modules.count; i++)
        has_member |= is_archive_member(map->modules.items[i]);
    if (!has_member || !has_own_objects(map))
        return true;
    const bool *is_passed_over = extract(map, order, false, error);
    for (size_t i = 0; is_passed_over && i < map->modules.count; i++)
        map->modules.items[i]->left_out = is_passed_over[i];
    return is_passed_over != nullptr;
}

/* Without its folders, which the linker may write in another way than they were given. */
static const char *short_name(struct arena *arena, const char *archive, const char *member)
{
    return arena_format(arena, "%s(%s", path_base(archive), path_base(member));
}

bool mark_members_not_taken(struct link_map *map, zti_strings taken, zti_error *error)
{
    struct arena *arena = &map->arena;
    struct names names = {};
    bool ok = true;
    for (size_t i = 0; ok && i < taken.count; i++) {
        const char *entry = taken.items[i];
        const char *open = ends_with(entry, ")") ? strrchr(entry, '(') : nullptr;
        const char *name =
            open ? short_name(arena, arena_copy_n(arena, entry, (size_t)(open - entry)),
                              arena_copy_n(arena, open + 1, strlen(open) - strlen("()")))
                 : short_name(arena, "", entry);
        ok = names_add(&names, name) != NOT_FOUND;
    }
    for (size_t i = 0; ok && i < map->modules.count; i++) {
        struct loaded_module *loaded = map->modules.items[i];
        const zti_module *info = &module_of(loaded)->info;
        loaded->left_out = is_archive_member(loaded) &&
                           !names_has(&names, short_name(arena, info->path, info->member)) &&
                           !names_has(&names, short_name(arena, "", info->member));
    }
    names_free(&names);
    return (ok && !arena->failed) || no_memory(error);
}

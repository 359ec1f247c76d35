#include "link/needs.h"

#include "abi/dialect.h"
#include "abi/layout.h"
#include "abi/spell.h"
#include "base/str.h"

struct collection {
    struct link_map *map;
    bool only_told;
    need_vec *needs;
    struct names keys;      /* numbered as the needs are */
    loaded_vec lists;       /* that stand for libraries, and do not record vtables */
    struct names spellings; /* that logs give without a symbol */
    const char **types;     /* the mangled name of each, where some module has it */
};

const char *needed_code(const struct need *need)
{
    const char *symbol = need_symbol(need);
    return need->letter == 'I' && symbol[0] ? fundamental_code(name_in(symbol), nullptr) : nullptr;
}

bool is_runtimes_job(const struct need *need)
{
    return needed_code(need) || matches_any("std::* __gnu_cxx::* __cxxabiv1::*", need->type);
}

static bool is_log(const struct loaded_module *loaded)
{
    return module_of(loaded)->info.kind == ZTI_MODULE_LOG;
}

static bool is_only_spelled(const zti_typeinfo *record)
{
    return !record->symbol[0] || !name_in(record->symbol)[0];
}

struct need need_at(struct link_map *map, const struct occurrence *at)
{
    const zti_typeinfo *record = at->record;
    return (struct need){
        .at = *at,
        .letter = (char)(record->symbol[0] ? letter_of(record->symbol) : 'I'),
        .type = is_only_spelled(record) ? record->name
                                        : spell_type(&map->arena, nullptr, name_in(record->symbol)),
        .log = is_log(at->loaded) ? at->loaded : nullptr,
        .last_user = is_log(at->loaded) || at->loaded->left_out ? nullptr : at->loaded,
        .is_hidden = is_log(at->loaded) && (record->traits & ZTI_RESTRICTED),
    };
}

/* After --gc-sections, gold and mold leave in the full table what only dead code needed. */
static bool is_live_need(const struct module *module, const zti_typeinfo *record)
{
    return is_need(record) &&
           (!module_is_linked(module) || (record->traits & (ZTI_DYNAMIC | ZTI_COPIED)));
}

bool each_need_of(const struct loaded_module *loaded,
                  bool (*visit)(void *context, const struct occurrence *at), void *context)
{
    const struct module *module = module_of(loaded);
    const record_vec *const arrays[] = {&module->records, &module->vtable_symbols};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        for (size_t j = 0; j < arrays[i]->count; j++)
            if (is_live_need(module, &arrays[i]->items[j]) &&
                !visit(context, &(struct occurrence){&arrays[i]->items[j], loaded}))
                return false;
    return true;
}

/* What logs say. */

static bool note_spelling(void *context, const struct occurrence *at)
{
    struct collection *collection = context;
    return !is_only_spelled(at->record) ||
           names_add(&collection->spellings,
                     plain_spelling(&collection->map->arena, at->record->name)) != NOT_FOUND;
}

static bool match_spellings(struct collection *collection, const record_vec *records)
{
    struct arena scratch = {};
    for (size_t i = 0; i < records->count; i++) {
        const char *type = name_in(records->items[i].symbol);
        const size_t number = names_find(
            &collection->spellings, plain_spelling(&scratch, spell_type(&scratch, nullptr, type)));
        if (number != NOT_FOUND)
            collection->types[number] = type;
    }
    arena_free_scratch(&scratch, &collection->map->arena);
    return !collection->map->arena.failed;
}

/* Only a compiler can mangle a template, but the files beside a log may hold the answer. */
static bool recover_types(struct collection *collection)
{
    const loaded_vec *modules = &collection->map->modules;
    bool ok = true;
    for (size_t i = 0; ok && i < modules->count; i++)
        ok = !is_log(modules->items[i]) ||
             each_need_of(modules->items[i], note_spelling, collection);
    const size_t count = collection->spellings.list.count;
    ok = ok && (!count || (collection->types = calloc(count, sizeof *collection->types)));
    for (size_t i = 0; ok && count && i < modules->count; i++)
        ok = is_log(modules->items[i]) ||
             (match_spellings(collection, &module_of(modules->items[i])->records) &&
              match_spellings(collection, &module_of(modules->items[i])->vtable_symbols));
    return ok;
}

static bool add_need(struct collection *collection, const char *key, struct need need)
{
    const size_t number = names_add(&collection->keys, key);
    return number != NOT_FOUND &&
           (number < collection->needs->count || VEC_PUSH(collection->needs, need));
}

static bool add_told(void *context, const struct occurrence *at)
{
    struct collection *collection = context;
    struct arena *arena = &collection->map->arena;
    struct need need = need_at(collection->map, at);
    if (!is_only_spelled(at->record))
        return add_need(collection, at->record->symbol, need);
    const char *spelling = plain_spelling(arena, need.type);
    zti_typeinfo *record = arena_array(arena, 1, sizeof *record);
    if (arena->failed)
        return false;
    const char *type = collection->types[names_find(&collection->spellings, spelling)];
    const char *key = arena_format(arena, "_ZT%c%s", need.letter, type ? type : spelling);
    *record = *at->record;
    record->symbol = type ? key : "";
    need.at.record = record;
    return add_need(collection, key, need);
}

/* What the files show. */

/* A list of symbols may leave out the vtables of the library that it stands for. */
static bool may_be_unlisted(const struct collection *collection, const struct need *need)
{
    const struct copies *typeinfo = copies_named(collection->map, 'I', name_in(need_symbol(need)));
    for (size_t i = 0; i < collection->lists.count; i++) {
        const struct loaded_module *list = collection->lists.items[i];
        if (copy_in(typeinfo, list) || (list->role == ROLE_RUNTIME && is_runtimes_job(need)))
            return true;
    }
    return false;
}

static bool is_worth_telling(const struct collection *collection, const struct need *need)
{
    const struct link_map *map = collection->map;
    if (need->letter == 'I')
        return true;
    /* Where there is no runtime at all, its own vtables are one finding and not several. */
    if (starts_with(name_in(need_symbol(need)), ABI_NAMESPACE) &&
        (map->missing.count || !link_map_runtime(map, need->at.loaded)))
        return false;
    return need->letter != 'C' && !may_be_unlisted(collection, need);
}

static void note_user(const struct link_map *map, struct need *need, const struct occurrence *at)
{
    const bool is_taken = !at->loaded->left_out;
    if (is_taken && module_has_contents(module_of(at->loaded)))
        need->last_user = at->loaded;
    if (is_only_in_log(need) ||
        (need->log && is_taken && is_met(map, &need->at) && !is_met(map, at)))
        need->at = *at;
}

static bool add_if_unmet(void *context, const struct occurrence *at)
{
    struct collection *collection = context;
    const size_t known =
        collection->needs->count ? names_find(&collection->keys, at->record->symbol) : NOT_FOUND;
    if (known != NOT_FOUND)
        note_user(collection->map, &collection->needs->items[known], at);
    if (known != NOT_FOUND || collection->only_told || is_met(collection->map, at))
        return true;
    const struct need need = need_at(collection->map, at);
    return !is_worth_telling(collection, &need) || add_need(collection, at->record->symbol, need);
}

bool find_needs(struct link_map *map, bool only_told, need_vec *needs, zti_error *error)
{
    struct collection collection = {map, only_told, needs};
    needs->count = 0;
    bool ok = recover_types(&collection);
    for (size_t i = 0; ok && i < map->modules.count; i++) {
        struct loaded_module *loaded = map->modules.items[i];
        const struct module *module = module_of(loaded);
        if (is_log(loaded))
            ok = each_need_of(loaded, add_told, &collection);
        else if (module->info.kind == ZTI_MODULE_LIST && !module->vtable_symbols.count)
            ok = VEC_PUSH(&collection.lists, loaded);
    }
    /* A member that the link does not take must not hide one that it does. */
    for (int left_out = 0; left_out <= 1; left_out++)
        for (size_t i = 0; ok && i < map->modules.count; i++) {
            const struct loaded_module *loaded = map->modules.items[i];
            if (loaded->left_out == left_out && loaded->role != ROLE_RUNTIME && !is_log(loaded))
                ok = each_need_of(loaded, add_if_unmet, &collection);
        }
    names_free(&collection.keys);
    names_free(&collection.spellings);
    free(collection.types);
    free(collection.lists.items);
    return (ok && !map->arena.failed) || no_memory(error);
}

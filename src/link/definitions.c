#include "link/definitions.h"

/* A module's type_info, then its vtables. */
static size_t count_records(const struct module *module)
{
    return module->records.count + module->vtable_symbols.count;
}

static const zti_typeinfo *record_number(const struct module *module, size_t i)
{
    return i < module->records.count ? &module->records.items[i]
                                     : &module->vtable_symbols.items[i - module->records.count];
}

/* A definition on its way to its place among the copies of its symbol. */
struct entry {
    const zti_typeinfo *record;
    size_t symbol;
    struct occurrence *placed;
};

/* Each module's entries are together, and end where the next one's start. */
struct entries {
    VEC(struct entry) all;
    VEC(size_t) starts;
};

static void count_copies(struct link_map *map, struct entries *entries)
{
    for (size_t i = 0; i < map->modules.count; i++) {
        const struct module *module = module_of(map->modules.items[i]);
        entries->starts.items[i] = entries->all.count;
        for (size_t j = 0; j < count_records(module); j++) {
            const zti_typeinfo *record = record_number(module, j);
            if (!is_own(record))
                continue;
            const size_t symbol = names_add(&map->symbols, record->symbol);
            if (symbol == map->definitions.count)
                map->definitions.items[map->definitions.count++] = (struct copies){0};
            map->definitions.items[symbol].count++;
            entries->all.items[entries->all.count++] = (struct entry){record, symbol};
        }
    }
    entries->starts.items[map->modules.count] = entries->all.count;
}

static void place_copies(struct link_map *map, struct entries *entries, struct occurrence *room)
{
    for (size_t i = 0; i < map->modules.count; i++)
        for (size_t j = entries->starts.items[i]; j < entries->starts.items[i + 1]; j++) {
            struct entry *entry = &entries->all.items[j];
            struct copies *copies = &map->definitions.items[entry->symbol];
            if (!copies->items) {
                copies->items = room;
                room += copies->count;
                copies->count = 0;
            }
            entry->placed = &copies->items[copies->count++];
            *entry->placed = (struct occurrence){entry->record, map->modules.items[i]};
            if (copies->count > 1)
                entry->placed[-1].next = entry->placed;
        }
}

/* Backwards, so that each chain comes out in the order of lookup. */
static void chain_global_copies(struct link_map *map, const struct entries *entries)
{
    for (size_t i = map->global_scope.count; i-- > 0;) {
        const size_t *start = &entries->starts.items[map->global_scope.items[i]->number];
        for (size_t j = start[1]; j-- > start[0];) {
            const struct entry *entry = &entries->all.items[j];
            struct copies *copies = &map->definitions.items[entry->symbol];
            if (entry->record->traits & (ZTI_EXPORTED | ZTI_NAME_INTERPOSABLE)) {
                entry->placed->next_global = copies->first_global;
                copies->first_global = entry->placed;
            }
        }
    }
}

bool index_definitions(struct link_map *map, zti_error *error)
{
    size_t most = 0;
    for (size_t i = 0; i < map->modules.count; i++)
        most += count_records(module_of(map->modules.items[i]));
    names_free(&map->symbols);
    map->definitions.count = 0;
    struct entries entries = {0};
    struct occurrence *room = arena_array(&map->arena, most, sizeof *room);
    const bool ok = room && names_reserve(&map->symbols, most) &&
                    VEC_RESERVE(&map->definitions, most) && VEC_RESERVE(&entries.all, most) &&
                    VEC_RESERVE(&entries.starts, map->modules.count + 1);
    if (ok) {
        count_copies(map, &entries);
        place_copies(map, &entries, room);
        chain_global_copies(map, &entries);
    }
    free(entries.all.items);
    free(entries.starts.items);
    return ok || no_memory(error);
}

const struct copies *copies_of(const struct link_map *map, const char *symbol)
{
    const size_t number = names_find(&map->symbols, symbol);
    return number == NOT_FOUND ? NULL : &map->definitions.items[number];
}

const struct occurrence *definitions_of(const struct link_map *map, const char *symbol)
{
    const struct copies *copies = copies_of(map, symbol);
    return copies ? copies->items : NULL;
}

const struct occurrence *copy_in(const struct copies *copies, const struct loaded_module *loaded)
{
    if (!copies)
        return NULL;
    size_t low = 0;
    for (size_t high = copies->count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (copies->items[middle].loaded->number < loaded->number)
            low = middle + 1;
        else
            high = middle;
    }
    return low < copies->count && copies->items[low].loaded == loaded ? &copies->items[low] : NULL;
}

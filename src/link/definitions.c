#include "link/definitions.h"

#include "abi/layout.h"
#include "base/str.h"

enum { RECORD_KINDS = 3 };

static const record_vec *records_of(const struct loaded_module *loaded, size_t kind)
{
    const record_vec *const kinds[RECORD_KINDS] = {
        &module_of(loaded)->records,
        loaded->vtables.count ? &loaded->vtables : &module_of(loaded)->vtable_symbols,
        &loaded->names};
    return kinds[kind];
}

static struct copies *probe_for(const struct link_map *map, char letter, const char *name,
                                struct probe *probe)
{
    *probe = index_probe(hash_text(name) + (unsigned char)letter);
    for (uint32_t i = 0; index_next(&map->by_name, probe, &i);) {
        struct copies *copies = &map->definitions.items[i];
        if (letter_of(copies->symbol) == letter && equal(name_in(copies->symbol), name))
            return copies;
    }
    return nullptr;
}

/* There is room for every symbol. */
static struct copies *add_symbol(struct link_map *map, const char *symbol)
{
    struct probe probe;
    struct copies *copies = probe_for(map, letter_of(symbol), name_in(symbol), &probe);
    if (copies)
        return copies;
    index_put(&map->by_name, probe, map->definitions.count);
    map->definitions.items[map->definitions.count] = (struct copies){symbol};
    return &map->definitions.items[map->definitions.count++];
}

/* A definition on its way to its place among the copies of its symbol. */
struct entry {
    const zti_typeinfo *record;
    struct copies *copies;
    struct occurrence *placed;
};

/* Each module's entries are together, and end where the next one's start. */
struct entries {
    struct entry *all;
    size_t count;
    size_t *starts;
};

static void count_copies(struct link_map *map, struct entries *entries)
{
    for (size_t i = 0; i < map->modules.count; i++) {
        entries->starts[i] = entries->count;
        for (size_t kind = 0; kind < RECORD_KINDS; kind++) {
            const record_vec *records = records_of(map->modules.items[i], kind);
            for (size_t j = 0; j < records->count; j++) {
                if (!is_own(&records->items[j]) && !(records->items[j].traits & ZTI_FORWARDED))
                    continue;
                struct copies *copies = add_symbol(map, records->items[j].symbol);
                copies->count++;
                entries->all[entries->count++] = (struct entry){&records->items[j], copies};
            }
        }
    }
    entries->starts[map->modules.count] = entries->count;
}

static void place_copies(struct link_map *map, struct entries *entries, struct occurrence *room)
{
    for (size_t i = 0; i < map->modules.count; i++)
        for (size_t j = entries->starts[i]; j < entries->starts[i + 1]; j++) {
            struct entry *entry = &entries->all[j];
            struct copies *copies = entry->copies;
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

static void note_coalescing(struct copies *copies, const struct occurrence *copy)
{
    const uint32_t traits = copy->record->traits;
    if ((traits & (ZTI_DEFINED | ZTI_EXPORTED | ZTI_WEAK)) == (ZTI_DEFINED | ZTI_EXPORTED))
        copies->first_strong = copy;
    if (traits & ZTI_NAME_INTERPOSABLE)
        copies->first_merged_name = copy;
}

/* Backwards, so that each chain comes out in the order of lookup. */
static void chain_global_copies(struct link_map *map, const struct entries *entries)
{
    for (size_t i = map->global_scope.count; i-- > 0;) {
        const size_t *start = &entries->starts[map->global_scope.items[i]->number];
        for (size_t j = start[1]; j-- > start[0];) {
            const struct entry *entry = &entries->all[j];
            struct copies *copies = entry->copies;
            if (entry->record->traits & ZTI_EXPORTED) {
                entry->placed->next_global = copies->first_global;
                copies->first_global = entry->placed;
            }
            if (module_of(entry->placed->loaded)->linkage.coalesces)
                note_coalescing(copies, entry->placed);
        }
    }
}

bool index_definitions(struct link_map *map, zti_error *error)
{
    size_t most = 0;
    for (size_t i = 0; i < map->modules.count; i++)
        for (size_t kind = 0; kind < RECORD_KINDS; kind++)
            most += records_of(map->modules.items[i], kind)->count;
    free(map->by_name.slots);
    map->by_name = (struct index){};
    map->definitions.count = 0;
    struct arena scratch = {};
    struct entries entries = {
        .all = arena_array(&scratch, most, sizeof *entries.all),
        .starts = arena_array(&scratch, map->modules.count + 1, sizeof *entries.starts)};
    struct occurrence *room = arena_array(&map->arena, most, sizeof *room);
    const bool ok = room && index_reserve(&map->by_name, most) &&
                    VEC_RESERVE(&map->definitions, most) && entries.all && entries.starts;
    if (ok) {
        count_copies(map, &entries);
        place_copies(map, &entries, room);
        chain_global_copies(map, &entries);
    }
    arena_free(&scratch);
    return ok || no_memory(error);
}

const struct copies *copies_named(const struct link_map *map, char letter, const char *name)
{
    struct probe probe;
    return probe_for(map, letter, name, &probe);
}

const struct copies *copies_of(const struct link_map *map, const char *symbol)
{
    const bool is_whole = strnlen(symbol, PREFIX_LENGTH) == PREFIX_LENGTH;
    return is_whole ? copies_named(map, letter_of(symbol), name_in(symbol)) : nullptr;
}

const struct occurrence *definitions_of(const struct link_map *map, const char *symbol)
{
    const struct copies *copies = copies_of(map, symbol);
    return copies ? copies->items : nullptr;
}

const struct occurrence *copy_in(const struct copies *copies, const struct loaded_module *loaded)
{
    if (!copies)
        return nullptr;
    size_t low = 0;
    for (size_t high = copies->count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (copies->items[middle].loaded->number < loaded->number)
            low = middle + 1;
        else
            high = middle;
    }
    return low < copies->count && copies->items[low].loaded == loaded ? &copies->items[low]
                                                                      : nullptr;
}

#include "jobs/diff/order.h"

#include "base/sort.h"
#include "jobs/diff/allow.h"

/*
 * Gives the changes in order of symbol; NULL if memory ran out. A symbol's changes were found
 * together, so it is the first of each run that is sorted.
 */
static const struct found_change **sort_changes(struct comparison *comparison)
{
    const struct found_change *found = comparison->found.items;
    const size_t count = comparison->found.count;
    const struct found_change **sorted =
        arena_array(&comparison->scratch, count, sizeof(struct found_change *));
    const char **symbols = arena_array(&comparison->scratch, count, sizeof *symbols);
    struct keyed *runs = arena_array(&comparison->scratch, count, sizeof *runs);
    if (!sorted || !symbols || !runs)
        return nullptr;
    size_t run_count = 0;
    for (size_t i = 0; i < count; i++) {
        symbols[i] = found[i].change.symbol;
        if (!i || symbols[i] != symbols[i - 1])
            runs[run_count++] = (struct keyed){0, i};
    }
    sort_names(symbols, runs, run_count);
    for (size_t i = 0, filled = 0; i < run_count; i++)
        for (size_t j = runs[i].index; j < count && symbols[j] == symbols[runs[i].index]; j++)
            sorted[filled++] = &found[j];
    return sorted;
}

/* Changes are shown together only if they agree in being breaking, and in being allowed. */
static bool go_together(const struct found_change **sorted, const zti_change *changes, size_t i,
                        size_t j)
{
    const struct cause *a = &sorted[i]->cause;
    const struct cause *b = &sorted[j]->cause;
    return a->kind == b->kind && memcmp(a->numbers, b->numbers, sizeof a->numbers) == 0 &&
           changes[i].breaking == changes[j].breaking && changes[i].allowed == changes[j].allowed;
}

/* The first change that goes together with change `i`, which may be that one. */
static size_t first_alike(struct index *firsts, const struct found_change **sorted,
                          const zti_change *changes, size_t i)
{
    const struct cause *cause = &sorted[i]->cause;
    if (cause->kind == CAUSE_ITS_OWN)
        return i;
    uint64_t hash = cause->kind;
    for (size_t j = 0; j < COUNT_OF(cause->numbers); j++)
        hash = hash_mix(hash) ^ cause->numbers[j];
    struct probe probe = index_probe(hash_number(hash));
    for (uint32_t first = 0; index_next(firsts, &probe, &first);)
        if (go_together(sorted, changes, i, first))
            return first;
    index_put(firsts, probe, i);
    return i;
}

static bool choose_leaders(const struct found_change **sorted, zti_change *changes, size_t count)
{
    struct index firsts = {};
    if (!index_reserve(&firsts, count + 1))
        return false;
    /* Until the second pass, only the first of each cause has its leader; the others, that first.
     */
    for (size_t i = 0; i < count; i++) {
        const size_t first = changes[i].leader = first_alike(&firsts, sorted, changes, i);
        if (sorted[i]->rank < sorted[changes[first].leader]->rank)
            changes[first].leader = i;
    }
    for (size_t i = 0; i < count; i++)
        if (changes[i].leader < i)
            changes[i].leader = changes[changes[i].leader].leader;
    free(firsts.slots);
    return true;
}

zti_change *order_changes(struct comparison *comparison, zti_strings allow)
{
    const size_t count = comparison->found.count;
    const struct found_change **sorted = sort_changes(comparison);
    zti_change *changes = arena_array(comparison->arena, count + 1, sizeof *changes);
    if (!sorted || !changes)
        return nullptr;
    for (size_t i = 0; i < count; i++)
        changes[i] = sorted[i]->change;
    return allow_changes(allow, file_target(comparison->files[NEW]), changes, count) &&
                   choose_leaders(sorted, changes, count)
               ? changes
               : nullptr;
}

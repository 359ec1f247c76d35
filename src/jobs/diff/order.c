#include "jobs/diff/order.h"

#include "jobs/diff/allow.h"

/* A symbol's changes were found together, so it is those runs that are sorted. */
struct run {
    const struct found_change *start;
    size_t count;
};

static int compare_runs(const void *left, const void *right)
{
    const struct run *a = left;
    const struct run *b = right;
    const int order = strcmp(a->start->change.symbol, b->start->change.symbol);
    return order ? order : a->start < b->start ? -1 : 1;
}

/* Gives the changes in order of symbol. NULL if memory ran out. */
static const struct found_change **sort_changes(struct comparison *comparison)
{
    const size_t count = comparison->found.count;
    const struct found_change **sorted =
        arena_array(&comparison->scratch, count + 1, sizeof(struct found_change *));
    struct run *runs = arena_array(&comparison->scratch, count + 1, sizeof *runs);
    if (!sorted || !runs)
        return NULL;
    size_t run_count = 0;
    for (size_t i = 0; i < count; i++) {
        const struct found_change *found = &comparison->found.items[i];
        if (!i || found->change.symbol != found[-1].change.symbol)
            runs[run_count++] = (struct run){found};
        runs[run_count - 1].count++;
    }
    qsort(runs, run_count, sizeof *runs, compare_runs);
    for (size_t i = 0, filled = 0; i < run_count; i++)
        for (size_t j = 0; j < runs[i].count; j++)
            sorted[filled++] = &runs[i].start[j];
    return sorted;
}

/* Changes are shown together only if they agree in being breaking, and in being allowed. */
static bool choose_leaders(const struct comparison *comparison, const struct found_change **sorted,
                           zti_change *changes)
{
    size_t (*leaders)[2][2] = calloc(comparison->causes.list.count + 1, sizeof *leaders);
    for (int pass = 0; leaders && pass < 2; pass++) {
        for (size_t i = 0; i < comparison->found.count; i++) {
            size_t alone = 0;
            size_t *leader =
                sorted[i]->cause == NOT_FOUND
                    ? &alone
                    : &leaders[sorted[i]->cause][changes[i].breaking][changes[i].allowed];
            if (!*leader || sorted[i]->rank < sorted[*leader - 1]->rank)
                *leader = i + 1;
            changes[i].leader = *leader - 1;
        }
    }
    const bool ok = leaders != NULL;
    free(leaders);
    return ok;
}

zti_change *order_changes(struct comparison *comparison, zti_strings allow)
{
    const size_t count = comparison->found.count;
    const struct found_change **sorted = sort_changes(comparison);
    zti_change *changes = arena_array(comparison->arena, count + 1, sizeof *changes);
    if (!sorted || !changes)
        return NULL;
    for (size_t i = 0; i < count; i++)
        changes[i] = sorted[i]->change;
    return allow_changes(allow, file_target(comparison->files[NEW]), changes, count) &&
                   choose_leaders(comparison, sorted, changes)
               ? changes
               : NULL;
}

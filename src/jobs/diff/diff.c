/* Two files are compared symbol by symbol. */
#include "abi/layout.h"
#include "base/str.h"
#include "jobs/diff/allow.h"
#include "jobs/diff/aspects.h"
#include "jobs/diff/pairs.h"
#include "jobs/diff/reach.h"
#include "jobs/diff/vtables.h"

struct changes {
    zti_changes view; /* first, so that the public pointer converts back */
    struct arena arena;
};

/* Whether the side that lacks a symbol would have shown it. */
static bool absence_tells(const struct comparison *comparison, const struct copy *only)
{
    if (only->traits & ZTI_OPTIONAL)
        return false;
    /* A list may be of the dynamic symbols alone, which leave out most of a program's. */
    if (!both_record(comparison, RECORDS_CONTENTS))
        return !(module_is_linked(only->module) || (only->module->saved & RECORDS_CONTENTS)) ||
               (only->traits & (ZTI_DYNAMIC | ZTI_EXPORTED | ZTI_COPIED));
    /* Stripping and inlining take vtables away; the type_info shows that a class came or went. */
    return (only->traits & ZTI_EXPORTED) ||
           (only->record && both_record(comparison, RECORDS_UNEXPORTED));
}

static void report_absence(struct comparison *comparison, struct pair *pair)
{
    const struct copy *only = any_copy(pair);
    const char *change = pair->sides[OLD] ? "removed" : "added";
    if (absence_tells(comparison, only))
        add_change(
            comparison, pair, (zti_change){change, .breaking = is_needed(comparison, pair)},
            arena_format(&comparison->scratch, "%s %s", change, type_of_pair(comparison, pair)),
            only->record ? 0 : 1);
}

static void compare_pair(struct comparison *comparison, struct pair *pair)
{
    if (!pair->sides[OLD] || !pair->sides[NEW]) {
        report_absence(comparison, pair);
        return;
    }
    compare_linkage(comparison, pair);
    if (!both_record(comparison, RECORDS_CONTENTS) ||
        ((pair->sides[OLD]->traits | pair->sides[NEW]->traits) & ZTI_FORWARDED))
        return;
    if (pair->sides[OLD]->record && pair->sides[NEW]->record)
        compare_fields(comparison, pair);
    else if (pair->sides[OLD]->vtable && pair->sides[NEW]->vtable)
        compare_vtables(comparison, pair);
}

/* A symbol's changes were found together, so it is those runs that are sorted. */
struct run {
    const struct found_change *start;
    size_t count;
};

static int compare_runs(const void *left, const void *right)
{
    const struct run *a = left;
    const struct run *b = right;
    return strcmp(a->start->change.symbol, b->start->change.symbol);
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

static bool compare(struct comparison *comparison, const zti_diff_options *options,
                    zti_changes *view)
{
    if (!pair_up(comparison))
        return false;
    survey_old_file(comparison);
    for (size_t i = 0; i < comparison->pairs.count; i++)
        compare_pair(comparison, &comparison->pairs.items[i]);
    const size_t count = comparison->found.count;
    const struct found_change **sorted = sort_changes(comparison);
    zti_change *changes = arena_array(comparison->arena, count + 1, sizeof *changes);
    if (!sorted || !changes)
        return false;
    for (size_t i = 0; i < count; i++)
        changes[i] = sorted[i]->change;
    const bool has_contents = both_record(comparison, RECORDS_CONTENTS);
    *view = (zti_changes){changes, count, !has_contents,
                          has_contents && both_record(comparison, RECORDS_VTABLES),
                          comparison->undecided};
    return allow_changes(options->allow, file_target(comparison->files[NEW]), changes, count) &&
           choose_leaders(comparison, sorted, changes) && !comparison->scratch.failed &&
           !comparison->arena->failed;
}

static bool can_compare(const struct comparison *comparison, zti_error *error)
{
    const zti_file *const *files = comparison->files;
    for (enum side side = OLD; side <= NEW; side++)
        if (files[side]->options.depth != DEPTH_CONTENTS)
            return bad_argument(error, "%s: read with ZTI_READ_SHALLOW, so it cannot be compared",
                                files[side]->path);
    return both_record(comparison, RECORDS_TYPEINFOS | RECORDS_VTABLES) ||
           bad_input(
               error,
               "%s and %s have nothing to compare: one lists only vtables, and the other none",
               files[OLD]->path, files[NEW]->path);
}

static bool is_baseline_file(const zti_file *file)
{
    return file->modules.count && file->modules.items[0].saved;
}

zti_changes *zti_diff_with(const zti_file *before, const zti_file *after,
                           const zti_diff_options *options, zti_error *error)
{
    static const zti_diff_options defaults = {0};
    options = options ? options : &defaults;
    struct comparison comparison = {{before, after},
                                    recorded_by(before) & recorded_by(after),
                                    is_baseline_file(before) || is_baseline_file(after),
                                    options->breaking_only};
    if (!can_compare(&comparison, error))
        return NULL;
    struct changes *changes = calloc(1, sizeof *changes);
    comparison.arena = changes ? &changes->arena : NULL;
    const bool ok = changes && compare(&comparison, options, &changes->view);
    comparison_free(&comparison);
    if (ok)
        return &changes->view;
    zti_changes_free((zti_changes *)changes);
    (void)no_memory(error);
    return NULL;
}

zti_changes *zti_diff(const zti_file *before, const zti_file *after, zti_error *error)
{
    return zti_diff_with(before, after, NULL, error);
}

void zti_changes_free(zti_changes *changes)
{
    struct changes *whole = (struct changes *)changes;
    if (whole)
        arena_free(&whole->arena);
    free(whole);
}

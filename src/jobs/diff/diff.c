/* Two files are compared symbol by symbol. */
#include "abi/layout.h"
#include "base/str.h"
#include "jobs/diff/aspects.h"
#include "jobs/diff/order.h"
#include "jobs/diff/pairs.h"
#include "jobs/diff/reach.h"
#include "jobs/diff/slices.h"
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

static const char *unread_in_new(const struct comparison *comparison)
{
    return comparison->reexports[NEW] ? first_unread(comparison->reexports[NEW]) : nullptr;
}

static void report_absence(struct comparison *comparison, struct pair *pair)
{
    const struct copy *only = any_copy(pair);
    const bool breaking = is_needed(comparison, pair);
    if (!absence_tells(comparison, only) || (comparison->breaking_only && !breaking))
        return;
    zti_change change = {pair->sides[OLD] ? "removed" : "added", .breaking = breaking};
    const char *unread = breaking ? unread_in_new(comparison) : nullptr;
    if (unread)
        change = (zti_change){"undecided", .library = arena_copy(comparison->arena, unread)};
    add_change(comparison, pair, change,
               (struct cause){unread             ? CAUSE_UNDECIDED
                              : pair->sides[OLD] ? CAUSE_WENT
                                                 : CAUSE_CAME,
                              {number_for(comparison, type_of_pair(comparison, pair))}},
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

static bool read_reexports(struct comparison *comparison, enum side side)
{
    const zti_file *file = comparison->files[side];
    const struct module *library = library_in_slice(file, comparison->arch);
    comparison->reexports[side] = nullptr;
    if (!library)
        return true;
    struct reexports *reexports = arena_array(&comparison->scratch, 1, sizeof *reexports);
    if (!reexports || !VEC_PUSH(&comparison->all_reexports, reexports))
        return false;
    *reexports = (struct reexports){};
    comparison->reexports[side] = reexports;
    return reexports_read(reexports, library, file->options.flags & (READ_MAPPED | READ_VTABLES),
                          comparison->sysroot);
}

/* What was lost with a re-export is known only from the library itself. */
static bool report_unread_drops(struct comparison *comparison)
{
    const struct reexports *reexports = comparison->reexports[OLD];
    for (size_t i = 0; reexports && i < reexports->all.count; i++) {
        const struct reexport *old = reexports->all.items[i];
        if (old->file || !is_dropped(comparison, old))
            continue;
        const zti_change change = {"undecided",
                                   "",
                                   "re-export",
                                   .type = "",
                                   .arch = comparison->arch,
                                   .library = arena_copy(comparison->arena, old->name)};
        if (!VEC_PUSH(&comparison->found, ((struct found_change){change})))
            return false;
    }
    return true;
}

static bool compare_slice(struct comparison *comparison, const char *arch)
{
    comparison->arch = arch;
    if (!read_reexports(comparison, OLD) || !read_reexports(comparison, NEW) ||
        !report_unread_drops(comparison) || !pair_up(comparison))
        return false;
    survey_old_file(comparison);
    /* A new version changes every symbol, and room that is not needed is never touched. */
    enum { MOST_EXPECTED = 1 << 15 };
    const size_t expected =
        comparison->pairs.count < MOST_EXPECTED ? comparison->pairs.count : MOST_EXPECTED;
    if (!VEC_RESERVE(&comparison->found, 2 * expected))
        return false;
    for (size_t i = 0; i < comparison->pairs.count; i++)
        compare_pair(comparison, &comparison->pairs.items[i]);
    return true;
}

static bool report_slice(struct comparison *comparison, enum side side, const char *arch)
{
    const zti_change change = {side == OLD ? "removed" : "added",
                               "",
                               "slice",
                               .type = "",
                               .arch = arch,
                               .breaking = side == OLD};
    return (comparison->breaking_only && !change.breaking) ||
           VEC_PUSH(&comparison->found, ((struct found_change){change}));
}

/* A side that names no architecture is held against each of the other's. */
static bool compare_slices(struct comparison *comparison)
{
    struct slices slices[2];
    list_slices(comparison->files, slices);
    bool ok = slices[OLD].count || slices[NEW].count || compare_slice(comparison, nullptr);
    for (enum side side = OLD; side <= NEW; side++) {
        for (size_t i = 0; ok && i < slices[side].count; i++) {
            const char *arch = slices[side].items[i].arch;
            if (slices[!side].count && !slice_named(&slices[!side], arch))
                ok = report_slice(comparison, side, arch);
            else if (side == OLD || !slices[OLD].count)
                ok = compare_slice(comparison, arch);
        }
    }
    return ok;
}

static bool compare(struct comparison *comparison, const zti_diff_options *options,
                    zti_changes *view)
{
    if (!compare_slices(comparison))
        return false;
    const zti_change *changes = order_changes(comparison, options->allow);
    const bool has_contents = both_record(comparison, RECORDS_CONTENTS);
    *view = (zti_changes){changes,
                          comparison->found.count,
                          !has_contents,
                          has_contents && both_record(comparison, RECORDS_VTABLES),
                          comparison->undecided,
                          comparison->hidden_moves};
    return changes && !comparison->scratch.failed && !comparison->arena->failed;
}

static bool can_compare(const struct comparison *comparison, zti_error *error)
{
    const zti_file *const *files = comparison->files;
    for (enum side side = OLD; side <= NEW; side++)
        if (files[side]->options.depth != DEPTH_CONTENTS)
            return bad_argument(error, "%s: read with ZTI_READ_SHALLOW, so it cannot be compared",
                                files[side]->path);
    for (enum side side = OLD; comparison->strict && side <= NEW; side++)
        if (~recorded_by(files[side]) & (RECORDS_CONTENTS | RECORDS_VTABLES))
            return bad_input(error,
                             "%s: records no slots, so a strict comparison cannot pass; give the "
                             "library, or what zti nm --baseline saves",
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
    static const zti_diff_options defaults = {};
    options = options ? options : &defaults;
    struct comparison comparison = {{before, after},
                                    recorded_by(before) & recorded_by(after),
                                    is_baseline_file(before) || is_baseline_file(after),
                                    options->breaking_only,
                                    options->strict,
                                    options->sysroot};
    if (!can_compare(&comparison, error))
        return nullptr;
    struct changes *changes = calloc(1, sizeof *changes);
    comparison.arena = changes ? &changes->arena : nullptr;
    const bool ok = changes && compare(&comparison, options, &changes->view);
    comparison_free(&comparison);
    if (ok)
        return &changes->view;
    zti_changes_free((zti_changes *)changes);
    (void)no_memory(error);
    return nullptr;
}

zti_changes *zti_diff(const zti_file *before, const zti_file *after, zti_error *error)
{
    return zti_diff_with(before, after, nullptr, error);
}

void zti_changes_free(zti_changes *changes)
{
    struct changes *whole = (struct changes *)changes;
    if (whole)
        arena_free(&whole->arena);
    free(whole);
}

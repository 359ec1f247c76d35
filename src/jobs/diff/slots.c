#include "jobs/diff/slots.h"

#include "base/str.h"
#include "jobs/diff/reach.h"
#include "jobs/diff/slot_match.h"

#include <inttypes.h>

enum { SHORT_RUN = 3 }; /* more slots than this, moving together, have one cause */

struct slot_report {
    struct matching matching;
    struct pair *pair;
    size_t reachable;
    struct ancestry ancestry;
    bool is_public, has_override;
};

static const char *place_of(const struct matching *matching, enum side side, size_t i)
{
    const int64_t place = matching->tables[side].place;
    struct arena *scratch = &matching->comparison->scratch;
    return place ? arena_format(scratch, "slot %zu of the base at %" PRId64, i, place)
                 : arena_format(scratch, "slot %zu", i);
}

static const char *words_for(const struct matching *matching, enum side side, size_t i)
{
    const zti_entry *slot = slot_at(matching, side, i);
    return names_function(slot) ? function_at(matching, side, i).spelling : describe_unnamed(slot);
}

static const char *signature_at(const struct matching *matching, enum side side, size_t i)
{
    return names_function(slot_at(matching, side, i)) ? function_at(matching, side, i).signature
                                                      : "";
}

/* Of the classes that share a change, the one nearest the root is the likeliest to have made it. */
static void add_slot_change(struct slot_report *report, zti_change change, enum side side, size_t i,
                            const char *cause)
{
    const struct matching *matching = &report->matching;
    const zti_entry *slot = slot_at(matching, side, i);
    change.field = "slot";
    change.function = names_function(slot) ? slot->symbol : NULL;
    change.subject = change.subject ? change.subject : words_for(matching, side, i);
    add_change(matching->comparison, report->pair, change, cause,
               2 * report->ancestry.depth + !report->is_public);
}

/* The class that overrides no longer has a function that old programs may call by name. */
static bool drops_override(struct slot_report *report, size_t old)
{
    const struct matching *matching = &report->matching;
    if (!names_function(slot_at(matching, OLD, old)))
        return false;
    const struct function function = function_at(matching, OLD, old);
    return span_is((struct span){function.spelling, function.class_length},
                   type_of_pair(matching->comparison, report->pair));
}

static void report_override(struct slot_report *report, size_t i)
{
    const struct matching *matching = &report->matching;
    const zti_entry *old = slot_at(matching, OLD, i);
    const zti_entry *new = slot_at(matching, NEW, i);
    if (!old->symbol || !new->symbol || is_nameless(old) || is_nameless(new) ||
        equal(old->symbol, new->symbol))
        return;
    const char *before = words_for(matching, OLD, i);
    const char *after = words_for(matching, NEW, i);
    /* Compilers let a destructor stand for its base's, and thunks differ only by offsets. */
    if (equal(before, after) || (names_function(old) && names_function(new) &&
                                 is_destructor(function_at(matching, OLD, i))))
        return;
    report->has_override = true;
    const bool breaking = report->is_public && names_function(old) &&
                          (!names_function(new) || drops_override(report, i));
    add_slot_change(report,
                    (zti_change){"changed", .before = before, .after = after,
                                 .subject = place_of(matching, NEW, i), .breaking = breaking},
                    names_function(new) ? NEW : OLD, i,
                    arena_format(&matching->comparison->scratch, "%s>%s", before, after));
}

/* A slot that comes or goes shifts all that follow, in every class below it too. */
static size_t report_run(struct slot_report *report, size_t start)
{
    const struct matching *matching = &report->matching;
    const size_t *partners = matching->partners[OLD];
    size_t end = start + 1;
    while (end < count_of(matching, OLD) && partners[end] != UNMATCHED &&
           partners[end] == partners[end - 1] + 1)
        end++;
    const bool is_shift =
        count_of(matching, OLD) != count_of(matching, NEW) && !matching->tables[OLD].place;
    const char *cause = NULL;
    for (size_t i = start; i < end; i++) {
        const bool breaking = i < report->reachable;
        if (!breaking && matching->comparison->breaking_only)
            continue;
        if (!cause || end - start <= SHORT_RUN)
            cause = arena_format(&matching->comparison->scratch, "%zu>%zu %s", i, partners[i],
                                 is_shift ? report->ancestry.root : signature_at(matching, OLD, i));
        const bool by_old = names_function(slot_at(matching, OLD, i));
        add_slot_change(report,
                        (zti_change){"moved", .before = place_of(matching, OLD, i),
                                     .after = place_of(matching, NEW, partners[i]),
                                     .breaking = breaking},
                        by_old ? OLD : NEW, by_old ? i : partners[i], cause);
    }
    return end;
}

static void report_unmatched(struct slot_report *report, enum side side, size_t i)
{
    const struct matching *matching = &report->matching;
    const struct table *other = &matching->tables[!side];
    if (other->is_open && i >= other->slots.count)
        return;
    /* A program's own heirs of a class lack its new slot. One without a name may have shifted
     * others. */
    const bool breaking = side == OLD || is_nameless(slot_at(matching, NEW, i))
                              ? i < report->reachable
                              : report->is_public;
    const char *place = place_of(matching, side, i);
    add_slot_change(report,
                    (zti_change){side == OLD ? "removed" : "added",
                                 .before = side == OLD ? place : NULL,
                                 .after = side == NEW ? place : NULL, .breaking = breaking},
                    side, i,
                    arena_format(&matching->comparison->scratch, "%c%zu %s %s", "-+"[side], i,
                                 report->ancestry.root, signature_at(matching, side, i)));
}

static void report_all(struct slot_report *report)
{
    const struct matching *matching = &report->matching;
    for (size_t i = 0; i < count_of(matching, OLD);) {
        const size_t partner = matching->partners[OLD][i];
        if (partner == UNMATCHED)
            report_unmatched(report, OLD, i++);
        else if (partner == i)
            report_override(report, i++);
        else
            i = report_run(report, i);
    }
    for (size_t i = 0; i < count_of(matching, NEW); i++)
        if (is_free(matching, NEW, i))
            report_unmatched(report, NEW, i);
}

bool same_slots(const struct table tables[2])
{
    const struct entries old = tables[OLD].slots;
    const struct entries new = tables[NEW].slots;
    if (old.count != new.count && !tables[old.count < new.count ? OLD : NEW].is_open)
        return false;
    for (size_t i = 0; i < old.count && i < new.count; i++)
        if (old.items[i].symbol && new.items[i].symbol
                ? !equal(old.items[i].symbol, new.items[i].symbol)
                : is_null(&old.items[i]) != is_null(&new.items[i]))
            return false;
    return true;
}

bool compare_slots(struct comparison *comparison, struct pair *pair, const struct table tables[2])
{
    if (same_slots(tables))
        return false;
    struct slot_report report = {{comparison, tables},
                                 pair,
                                 reachable_slots(comparison, pair, tables[OLD].place),
                                 ancestry_of(comparison, pair),
                                 is_public_class(comparison, pair)};
    if (match_slots(&report.matching))
        report_all(&report);
    else
        comparison->scratch.failed = true;
    free(report.matching.partners[OLD]);
    return report.has_override;
}

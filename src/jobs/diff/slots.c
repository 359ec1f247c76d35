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
    bool is_public, had_pure, has_override;
};

static const char *place_of(const struct matching *matching, enum side side, size_t i)
{
    struct arena *arena = matching->comparison->arena;
    string_vec *places = &matching->comparison->slot_places;
    if (matching->tables[side].place)
        return arena_format(arena, "slot %zu of the base at %" PRId64, i,
                            matching->tables[side].place);
    while (places->count <= i && !arena->failed) {
        const char *place = arena_format(arena, "slot %zu", places->count);
        arena->failed |= !VEC_PUSH(places, place);
    }
    return i < places->count ? places->items[i] : "";
}

static const char *words_for(const struct matching *matching, enum side side, size_t i)
{
    const struct function *function = function_at(matching, side, i);
    return function ? function->spelling : describe_unnamed(slot_at(matching, side, i));
}

static size_t signature_at(const struct matching *matching, enum side side, size_t i)
{
    const struct function *function = function_at(matching, side, i);
    return function ? function->signature : NOT_FOUND;
}

/* Of the classes that share a change, the one nearest the root is the likeliest to have made it. */
static void add_slot_change(struct slot_report *report, zti_change change, enum side side, size_t i,
                            struct cause cause)
{
    const struct function *function = function_at(&report->matching, side, i);
    struct pair *pair = report->pair;
    const bool is_lost = side == OLD && !equal(change.change, "changed");
    pair->breaks_if_handed_out |= is_lost && !change.breaking && may_be_in_a_header(pair->class);
    change.field = "slot";
    change.function = function ? function->symbol : nullptr;
    change.subject = change.subject ? change.subject : words_for(&report->matching, side, i);
    add_change(report->matching.comparison, pair, change, cause,
               2 * report->ancestry.depth + !report->is_public);
}

/* Whether it is a function of the vtable's own class, which old programs may call by name. */
static bool is_own_function(struct slot_report *report, const struct function *function)
{
    return is_member_of(function, type_of_pair(report->matching.comparison, report->pair));
}

/* Whether a slot that stayed in its place is known to have another function. */
static bool has_other_function(const struct slot_report *report, size_t i)
{
    const struct matching *matching = &report->matching;
    const zti_entry *slots[] = {slot_at(matching, OLD, i), slot_at(matching, NEW, i)};
    if (same(slots[OLD]->symbol, slots[NEW]->symbol))
        return false;
    const struct function *old = function_at(matching, OLD, i);
    const struct function *new = function_at(matching, NEW, i);
    /* Compilers let a destructor stand for its base's, and thunks differ only by offsets. */
    if (old && new)
        return old->signature == new->signature && !old->is_destructor &&
               !equal(old->spelling, new->spelling);
    /* They leave null what cannot be called; but in a relative vtable, a pure function is too. */
    const struct function *named = old ? old : new;
    if (is_null(slots[OLD]) || is_null(slots[NEW]))
        return named && is_named(slots[old ? OLD : NEW]) && !named->is_destructor &&
               !matching->tables[OLD].place;
    /* Stripping may have taken the name of __cxa_pure_virtual, unless other slots have it. */
    if (is_nameless(slots[OLD]))
        return is_pure(slots[NEW]) && report->had_pure;
    return !is_nameless(slots[NEW]);
}

/* Whether names that are only likely say that a slot is for another function now. */
static bool may_be_replaced(const struct matching *matching, size_t i)
{
    return is_named(slot_at(matching, OLD, i)) && is_named(slot_at(matching, NEW, i)) &&
           signature_at(matching, OLD, i) != signature_at(matching, NEW, i);
}

static void report_override(struct slot_report *report, size_t i)
{
    const struct matching *matching = &report->matching;
    if (!has_other_function(report, i)) {
        report->pair->is_undecided |= i < report->reachable && may_be_replaced(matching, i);
        return;
    }
    const struct function *old = function_at(matching, OLD, i);
    const struct function *new = function_at(matching, NEW, i);
    const char *before = words_for(matching, OLD, i);
    const char *after = words_for(matching, NEW, i);
    report->has_override = true;
    const bool breaking = report->is_public && (old ? !new || is_own_function(report, old)
                                                    : is_nameless(slot_at(matching, OLD, i)));
    add_slot_change(report,
                    (zti_change){"changed", .before = before, .after = after,
                                 .subject = place_of(matching, NEW, i), .breaking = breaking},
                    new ? NEW : OLD, i,
                    (struct cause){CAUSE_OVERRIDE,
                                   {number_for(matching->comparison, before),
                                    number_for(matching->comparison, after)}});
}

static void report_move(struct slot_report *report, size_t i, struct cause cause)
{
    const struct matching *matching = &report->matching;
    const size_t to = matching->partners[OLD][i];
    add_slot_change(report,
                    (zti_change){"moved", .before = place_of(matching, OLD, i),
                                 .after = place_of(matching, NEW, to),
                                 .breaking = i < report->reachable},
                    OLD, i, cause);
}

/* A slot that comes or goes shifts all that follow, in every class below it too. */
static size_t report_run(struct slot_report *report, size_t start)
{
    const struct matching *matching = &report->matching;
    const size_t *partners = matching->partners[OLD];
    const bool is_first = !matching->tables[OLD].place;
    const bool is_shift = is_first && count_of(matching, OLD) != count_of(matching, NEW);
    size_t end = start + 1;
    while (end < count_of(matching, OLD) && partners[end] != UNMATCHED &&
           partners[end] == partners[end - 1] + 1)
        end++;
    for (size_t i = start; i < end; i++) {
        const size_t first = end - start > SHORT_RUN ? start : i;
        const struct cause cause = {CAUSE_MOVE,
                                    {first, partners[first],
                                     is_first ? report->ancestry.root : NOT_FOUND,
                                     is_shift ? NOT_FOUND : signature_at(matching, OLD, first)}};
        if (slot_at(matching, OLD, i)->symbol && !is_pure(slot_at(matching, OLD, i)))
            report_move(report, i, cause);
    }
    return end;
}

static void report_unmatched(struct slot_report *report, enum side side, size_t i)
{
    const struct matching *matching = &report->matching;
    const struct table *other = &matching->tables[!side];
    const zti_entry *slot = slot_at(matching, side, i);
    const bool may_be_stray = (matching->tables[side].is_open && !names_function(slot)) ||
                              (other->has_unsure_zeros && is_null(slot));
    /* What an open end may hide are null slots, and so destructors and pure functions. */
    const struct function *function = function_at(matching, side, i);
    const bool is_never_null = function && function->class_length && !function->is_destructor;
    if ((other->is_open && i >= other->slots.count && !is_never_null) || may_be_stray)
        return;
    /* A program's own heirs lack a new slot. One without a name may have shifted others. */
    const bool breaking =
        side == OLD || is_nameless(slot) ? i < report->reachable : report->is_public;
    const char *place = place_of(matching, side, i);
    add_slot_change(report,
                    (zti_change){side == OLD ? "removed" : "added",
                                 .before = side == OLD ? place : nullptr,
                                 .after = side == NEW ? place : nullptr, .breaking = breaking},
                    side, i,
                    (struct cause){side == OLD ? CAUSE_SLOT_WENT : CAUSE_SLOT_CAME,
                                   {report->ancestry.root, i, signature_at(matching, side, i)}});
}

/* GCC leaves the destructors of an abstract class null, so they show only against its pure slots.
 */
static void report_null_destructors(struct slot_report *report)
{
    const struct matching *matching = &report->matching;
    if (count_of(matching, OLD) != count_of(matching, NEW) || matching->tables[OLD].place)
        return;
    size_t to = UNMATCHED;
    size_t from = UNMATCHED;
    for (size_t i = count_of(matching, OLD); i-- > 0;) {
        to = is_null(slot_at(matching, OLD, i)) && is_pure(slot_at(matching, NEW, i)) ? i : to;
        from = is_pure(slot_at(matching, OLD, i)) && is_null(slot_at(matching, NEW, i)) ? i : from;
    }
    if (to != UNMATCHED && from != UNMATCHED)
        add_slot_change(report,
                        (zti_change){"moved", .subject = "a pure function",
                                     .before = place_of(matching, OLD, from),
                                     .after = place_of(matching, NEW, to),
                                     .breaking = from < report->reachable},
                        OLD, from,
                        (struct cause){CAUSE_MOVE, {from, to, report->ancestry.root, NOT_FOUND}});
}

static void report_all(struct slot_report *report)
{
    const struct matching *matching = &report->matching;
    const size_t *partners = matching->partners[OLD];
    const size_t breaks = matching->comparison->breaks;
    for (size_t i = 0; i < count_of(matching, OLD);) {
        if (partners[i] == UNMATCHED)
            report_unmatched(report, OLD, i++);
        else if (partners[i] == i)
            report_override(report, i++);
        else
            i = report_run(report, i);
    }
    for (size_t i = 0; i < count_of(matching, NEW); i++)
        if (is_free(matching, NEW, i))
            report_unmatched(report, NEW, i);
    report_null_destructors(report);
    /* Where a slot without a name went is a guess, worth telling only if no other break was. */
    for (size_t i = 0; i < count_of(matching, OLD) && i < report->reachable; i++)
        if (matching->comparison->breaks == breaks && partners[i] != i && partners[i] != UNMATCHED)
            report_move(report, i, (struct cause){CAUSE_ITS_OWN});
}

bool same_slots(const struct table tables[2], bool nameless_is_any)
{
    const struct entries old = tables[OLD].slots;
    const struct entries new = tables[NEW].slots;
    if (old.count != new.count && !tables[OLD].is_open && !tables[NEW].is_open)
        return false;
    for (size_t i = 0; i < old.count && i < new.count; i++) {
        const zti_entry *a = &old.items[i];
        const zti_entry *b = &new.items[i];
        if (!(same(a->symbol, b->symbol) && is_null(a) == is_null(b)) &&
            !(nameless_is_any && (is_nameless(a) || is_nameless(b))))
            return false;
    }
    return true;
}

bool compare_slots(struct comparison *comparison, struct pair *pair, const struct table tables[2])
{
    if (tables[OLD].slots.count == tables[NEW].slots.count && same_slots(tables, false))
        return false;
    struct slot_report report = {{comparison, {tables[OLD], tables[NEW]}},
                                 pair,
                                 reachable_slots(comparison, pair, tables[OLD].place),
                                 ancestry_of(comparison, pair),
                                 is_public_class(pair),
                                 has_pure(tables[OLD].slots)};
    if (match_slots(&report.matching))
        report_all(&report);
    else
        comparison->scratch.failed = true;
    matching_free(&report.matching);
    return report.has_override;
}

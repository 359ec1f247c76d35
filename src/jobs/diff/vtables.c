#include "jobs/diff/vtables.h"

#include "abi/layout.h"
#include "base/str.h"
#include "jobs/diff/reach.h"
#include "jobs/diff/slots.h"

#include <inttypes.h>

enum { MOST_NAMESAKES = 16 };

/* Two groups being compared. */
struct groups {
    struct comparison *comparison;
    struct pair *pair;
    const zti_vtable *vtables[2];
    bool has_override;
};

static bool next_tables(const zti_vtable *const vtables[2], size_t at[2], struct table tables[2])
{
    const bool has_old = next_table(vtables[OLD], &at[OLD], &tables[OLD]);
    return next_table(vtables[NEW], &at[NEW], &tables[NEW]) && has_old;
}

static size_t count_tables(const zti_vtable *vtable)
{
    size_t count = 0;
    struct table table;
    for (size_t at = 0; next_table(vtable, &at, &table);)
        count++;
    return count;
}

/* The layout of a class that is not public shows in that of its public bases, if anywhere. */
static void add_layout_change(const struct groups *groups, zti_change change, bool matters)
{
    struct comparison *comparison = groups->comparison;
    const struct ancestry ancestry = ancestry_of(comparison, groups->pair);
    change.change = "changed";
    change.breaking = matters && is_public_class(groups->pair);
    add_change(comparison, groups->pair, change,
               (struct cause){CAUSE_LAYOUT,
                              {ancestry.root, number_for(comparison, change.before),
                               number_for(comparison, change.after)}},
               ancestry.depth);
}

/* True if they differ. */
static bool compare_numbers(const struct groups *groups, const char *field, const char *subject,
                            int64_t before, int64_t after)
{
    struct arena *arena = groups->comparison->arena;
    if (before != after)
        add_layout_change(groups,
                          (zti_change){.field = field,
                                       .subject = subject,
                                       .before = arena_format(arena, "%" PRId64, before),
                                       .after = arena_format(arena, "%" PRId64, after)},
                          true);
    return before != after;
}

/*
 * The first table has the offset of every virtual base, so the others add only vcall offsets. Those
 * follow from overrides, and are zero for a function that its own class still provides.
 */
static void compare_offsets(const struct groups *groups, const struct table tables[2])
{
    const struct entries old = tables[OLD].offsets;
    const struct entries new = tables[NEW].offsets;
    const zti_vtable *shorter = groups->vtables[old.count < new.count ? OLD : NEW];
    if (!(shorter->flags & ZTI_VTABLE_OPEN_START) &&
        compare_numbers(groups, "offset", "the number of offsets", (int64_t)old.count,
                        (int64_t)new.count))
        return;
    /* They are counted back from the vptr, which points past the offset-to-top and the type_info.
     */
    for (size_t i = 1; i <= old.count && i <= new.count; i++) {
        const int64_t before = old.items[old.count - i].value;
        const int64_t after = new.items[new.count - i].value;
        if (before != after && (!groups->has_override || (before && after)))
            compare_numbers(groups, "offset",
                            arena_format(groups->comparison->arena, "the offset at %" PRId64,
                                         -(int64_t)(i + 2) * tables[OLD].width),
                            before, after);
    }
}

static void compare_first_tables(const struct groups *groups, const struct table tables[2])
{
    const bool had_rtti = !is_null(tables[OLD].rtti);
    if (had_rtti != !is_null(tables[NEW].rtti))
        add_layout_change(groups,
                          (zti_change){.field = "rtti",
                                       .subject = "its type_info",
                                       .before = had_rtti ? "present" : "null",
                                       .after = had_rtti ? "null" : "present"},
                          had_rtti);
    compare_numbers(groups, "width", "the size of an entry", tables[OLD].width, tables[NEW].width);
    compare_offsets(groups, tables);
}

static void compare_tables(struct groups *groups)
{
    const zti_vtable *const *vtables = groups->vtables;
    /* With other bases, only the first tables are known to be of the same subobject. */
    const size_t counts[] = {count_tables(vtables[OLD]), count_tables(vtables[NEW])};
    const bool has_other_bases = !has_open_end(vtables[OLD]) && !has_open_end(vtables[NEW]) &&
                                 compare_numbers(groups, "tables", "the number of tables",
                                                 (int64_t)counts[OLD], (int64_t)counts[NEW]);
    struct table firsts[2];
    size_t at[2] = {0, 0};
    if (!next_tables(vtables, at, firsts))
        return;
    groups->has_override = compare_slots(groups->comparison, groups->pair, firsts);
    for (struct table tables[2]; !has_other_bases && next_tables(vtables, at, tables);) {
        compare_numbers(groups, "offset", "the place of a base", tables[OLD].place,
                        tables[NEW].place);
        groups->has_override |= compare_slots(groups->comparison, groups->pair, tables);
    }
    compare_first_tables(groups, firsts);
}

static void compare_groups(struct groups *groups)
{
    const zti_vtable *const *vtables = groups->vtables;
    const size_t breaks = groups->comparison->breaks;
    if (vtables[OLD]->kind != ZTI_VTT)
        compare_tables(groups);
    /* Where zeros cannot be told apart, only the length may show that one came or went. */
    const uint32_t flags = vtables[OLD]->flags | vtables[NEW]->flags;
    if (groups->comparison->breaks == breaks && is_public(groups->pair) &&
        !(flags & (ZTI_VTABLE_OPEN_START | ZTI_VTABLE_OPEN_END)))
        compare_numbers(groups, "size", "the number of entries", (int64_t)vtables[OLD]->entry_count,
                        (int64_t)vtables[NEW]->entry_count);
}

static bool look_alike(const zti_vtable *old, const zti_vtable *new)
{
    const zti_vtable *const vtables[] = {old, new};
    size_t at[2] = {0, 0};
    for (struct table tables[2]; next_tables(vtables, at, tables);)
        if (!same_slots(tables, true))
            return false;
    return true;
}

/* The one copy of a side that is like none of the other's. NULL if there are none or several. */
static const zti_vtable *odd_one_out(const struct pair *pair, enum side side)
{
    const zti_vtable *odd = nullptr;
    size_t seen = 0;
    for (const struct copy *copy = pair->sides[side]; copy; copy = copy->next) {
        const struct copy *other = pair->sides[!side];
        while (other && copy->vtable && other->vtable && !look_alike(copy->vtable, other->vtable))
            other = other->next;
        if (++seen > MOST_NAMESAKES || (!other && odd))
            return nullptr;
        odd = other ? odd : copy->vtable;
    }
    return odd;
}

/* Two pure functions that change places show only in a class that overrides them. */
static bool may_hide_a_move(struct comparison *comparison, const struct pair *pair, enum side side)
{
    struct table table;
    for (size_t at = 0; next_table(pair->sides[side]->vtable, &at, &table);) {
        size_t nameless[2] = {0, 0}; /* the first two */
        size_t count = 0;
        size_t pure = 0;
        for (size_t i = 0; i < table.slots.count && count < COUNT_OF(nameless); i++) {
            pure += is_pure(&table.slots.items[i]);
            if (is_nameless(&table.slots.items[i]))
                nameless[count++] = i;
        }
        if (count > 1 && nameless[1] < reachable_slots(comparison, pair, table.place))
            return true;
        /* Null slots may have come or gone past it. */
        if (table.is_open && is_public_class(pair))
            return true;
        if (pure > 1 && pair->class && !pair->class->has_heirs && is_public(pair->class))
            return true;
    }
    return false;
}

static void report_undecided(struct comparison *comparison, struct pair *pair)
{
    comparison->undecided++;
    if (!comparison->strict)
        return;
    const struct ancestry ancestry = ancestry_of(comparison, pair);
    add_change(comparison, pair,
               (zti_change){"undecided", .field = "slot",
                            .subject = "slots without names could have moved", .breaking = true},
               (struct cause){CAUSE_NAMELESS, {ancestry.root}}, ancestry.depth);
}

/* A program keeps to the version that it was linked with. Where that is gone, the default stands
 * in. */
static const zti_vtable *successor_of(const struct copy *old, const struct copy *new)
{
    const struct copy *successor = new;
    size_t seen = 0;
    do {
        if (same(old->version, new->version))
            return new->vtable;
        successor = new->traits & ZTI_OLD_VERSION ? successor : new;
    } while ((new = new->next) && ++seen < MOST_NAMESAKES);
    return successor->vtable;
}

static void compare_copies(struct comparison *comparison, struct pair *pair, const zti_vtable *old,
                           const zti_vtable *new)
{
    if (old && new)
        compare_groups(&(struct groups){comparison, pair, {old, new}});
}

static void compare_versions(struct comparison *comparison, struct pair *pair)
{
    const struct copy *old = pair->sides[OLD];
    size_t seen = 0;
    do
        compare_copies(comparison, pair, old->vtable, successor_of(old, pair->sides[NEW]));
    while ((old = old->next) && ++seen < MOST_NAMESAKES);
}

void compare_vtables(struct comparison *comparison, struct pair *pair)
{
    /* Nothing says which of several private namesakes became which. */
    if (!is_public(pair) && (pair->sides[OLD]->next || pair->sides[NEW]->next))
        compare_copies(comparison, pair, odd_one_out(pair, OLD), odd_one_out(pair, NEW));
    else
        compare_versions(comparison, pair);
    comparison->hidden_moves += pair->breaks_if_handed_out;
    if (pair->is_undecided || may_hide_a_move(comparison, pair, OLD) ||
        may_hide_a_move(comparison, pair, NEW))
        report_undecided(comparison, pair);
}

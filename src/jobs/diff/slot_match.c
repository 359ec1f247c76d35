#include "jobs/diff/slot_match.h"

#include "base/sort.h"
#include "base/str.h"

const struct function *function_at(const struct matching *matching, enum side side, size_t i)
{
    struct comparison *comparison = matching->comparison;
    const zti_entry *slot = slot_at(matching, side, i);
    if (!matching->functions[side][i] && (names_function(slot) || is_folded(slot)))
        matching->functions[side][i] =
            function_of(&comparison->functions, comparison->arena, slot->symbol);
    return matching->functions[side][i];
}

static bool is_free_function(const struct matching *matching, enum side side, size_t i)
{
    return is_free(matching, side, i) && names_function(slot_at(matching, side, i));
}

static void join(struct matching *matching, size_t old, size_t new)
{
    matching->partners[OLD][old] = new;
    matching->partners[NEW][new] = old;
}

static void match_in_place(struct matching *matching)
{
    for (size_t i = 0; i < count_of(matching, OLD); i++)
        if (is_free_function(matching, OLD, i) && is_free_function(matching, NEW, i) &&
            (equal(slot_at(matching, OLD, i)->symbol, slot_at(matching, NEW, i)->symbol) ||
             function_at(matching, OLD, i)->signature == function_at(matching, NEW, i)->signature))
            join(matching, i, i);
}

/* Gives how many there are, in order of signature and then of place. */
static size_t list_free_functions(const struct matching *matching, enum side side,
                                  struct keyed *list)
{
    size_t count = 0;
    for (size_t i = 0; i < count_of(matching, side); i++)
        if (is_free_function(matching, side, i))
            list[count++] =
                (struct keyed){(uint64_t)function_at(matching, side, i)->signature << 32 | i, i};
    sort_keyed(list, count);
    return count;
}

/* A covariant override has two slots of one signature, so namesakes are matched in order. */
static bool match_moved(struct matching *matching)
{
    struct keyed *old = calloc(count_of(matching, OLD) + count_of(matching, NEW) + 1, sizeof *old);
    if (!old)
        return false;
    struct keyed *new = old + count_of(matching, OLD);
    const size_t old_count = list_free_functions(matching, OLD, old);
    const size_t new_count = list_free_functions(matching, NEW, new);
    for (size_t i = 0, j = 0; i < old_count && j < new_count;) {
        if (old[i].key >> 32 == new[j].key >> 32)
            join(matching, old[i++].index, new[j++].index);
        else if (old[i].key < new[j].key)
            i++;
        else
            j++;
    }
    free(old);
    return true;
}

/* Where each symbol of a table is: its slot, or UNMATCHED if it has several. */
struct places {
    struct names symbols;
    VEC(size_t) slots;
};

static void places_free(struct places *places)
{
    names_free(&places->symbols);
    free(places->slots.items);
}

static bool find_places(const struct matching *matching, enum side side, struct places *places)
{
    for (size_t i = 0; i < count_of(matching, side); i++) {
        const zti_entry *slot = slot_at(matching, side, i);
        const size_t number = names_add(&places->symbols, is_named(slot) ? slot->symbol : "");
        if (number < places->slots.count)
            places->slots.items[number] = UNMATCHED;
        else if (number == NOT_FOUND || !VEC_PUSH(&places->slots, i))
            return false;
    }
    return true;
}

/* A folded function may bear another's name. Still, a name that each table has once is one slot's.
 */
static bool match_folded(struct matching *matching)
{
    struct places places[2] = {};
    const bool ok =
        find_places(matching, OLD, &places[OLD]) && find_places(matching, NEW, &places[NEW]);
    for (size_t i = 0; ok && i < places[OLD].slots.count; i++) {
        const char *symbol = places[OLD].symbols.list.items[i];
        const size_t number = symbol[0] ? names_find(&places[NEW].symbols, symbol) : NOT_FOUND;
        const size_t old = places[OLD].slots.items[i];
        const size_t new = number == NOT_FOUND ? UNMATCHED : places[NEW].slots.items[number];
        if (is_free(matching, OLD, old) && is_free(matching, NEW, new))
            join(matching, old, new);
    }
    places_free(&places[OLD]);
    places_free(&places[NEW]);
    return ok;
}

/* No function fills two slots of a table, so a name that does was left by folding and stripping. */
static bool doubt_repeated_names(struct matching *matching, enum side side)
{
    struct entries *slots = &matching->tables[side].slots;
    struct places places = {};
    zti_entry *copies = nullptr;
    bool ok = find_places(matching, side, &places);
    for (size_t i = 0; ok && i < slots->count; i++) {
        if (!is_named(&slots->items[i]) ||
            places.slots.items[names_find(&places.symbols, slots->items[i].symbol)] != UNMATCHED)
            continue;
        if (!copies)
            copies = arena_duplicate(&matching->comparison->scratch, slots->items, slots->count,
                                     sizeof *copies);
        ok = copies != nullptr;
        if (ok)
            copies[i].flags = (copies[i].flags | ZTI_ENTRY_FOLDED) & ~(uint32_t)ZTI_ENTRY_SOLE;
    }
    slots->items = copies ? copies : slots->items;
    places_free(&places);
    return ok;
}

static bool has_folded(const struct matching *matching, enum side side)
{
    for (size_t i = 0; i < count_of(matching, side); i++)
        if (has_likely_name(slot_at(matching, side, i)))
            return true;
    return false;
}

static bool is_free_unknown(const struct matching *matching, enum side side, size_t i)
{
    return is_free(matching, side, i) && !names_function(slot_at(matching, side, i));
}

/* A pure slot facing a function was overridden, unless the function is what made the table longer.
 */
static bool may_have_stayed(const struct matching *matching, enum side side, size_t i)
{
    return is_free_unknown(matching, side, i) && is_free(matching, !side, i) &&
           (count_of(matching, OLD) == count_of(matching, NEW) || matching->tables[OLD].is_open ||
            matching->tables[NEW].is_open ||
            (is_free_function(matching, !side, i) && !is_pure(slot_at(matching, side, i))));
}

static void match_unknown(struct matching *matching)
{
    for (size_t i = 0; i < count_of(matching, OLD); i++)
        if (may_have_stayed(matching, OLD, i) || may_have_stayed(matching, NEW, i))
            join(matching, i, i);
    for (size_t old = 0, new = 0; old < count_of(matching, OLD); old++) {
        if (!is_free_unknown(matching, OLD, old))
            continue;
        while (new < count_of(matching, NEW) && !is_free_unknown(matching, NEW, new))
            new++;
        if (new < count_of(matching, NEW))
            join(matching, old, new);
    }
}

bool match_slots(struct matching *matching)
{
    for (enum side side = OLD; side <= NEW; side++) {
        const size_t count = count_of(matching, side);
        matching->partners[side] = calloc(count + 1, sizeof(size_t));
        matching->functions[side] = calloc(count + 1, sizeof(struct function *));
        if (!matching->partners[side] || !matching->functions[side])
            return false;
        for (size_t i = 0; i < count; i++)
            matching->partners[side][i] = UNMATCHED;
        /* Tables of different lengths differ whatever their names. */
        if (count == count_of(matching, !side) && !doubt_repeated_names(matching, side))
            return false;
    }
    match_in_place(matching);
    if (!match_moved(matching) ||
        ((has_folded(matching, OLD) || has_folded(matching, NEW)) && !match_folded(matching)))
        return false;
    match_unknown(matching);
    return true;
}

void matching_free(struct matching *matching)
{
    for (enum side side = OLD; side <= NEW; side++) {
        free(matching->partners[side]);
        free(matching->functions[side]);
    }
}

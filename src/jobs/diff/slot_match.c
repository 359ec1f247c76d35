#include "jobs/diff/slot_match.h"

#include "base/str.h"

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
             equal(function_at(matching, OLD, i).signature,
                   function_at(matching, NEW, i).signature)))
            join(matching, i, i);
}

/* A covariant override has two slots of one signature, so namesakes are matched in order. */
static bool match_moved(struct matching *matching)
{
    const size_t count = count_of(matching, NEW);
    struct names signatures = {0};
    size_t *first = calloc(2 * count + 1, sizeof *first); /* by signature; each plus one */
    size_t *later = first ? first + count : NULL;         /* by slot; likewise */
    bool ok = first != NULL;
    for (size_t i = count; ok && i-- > 0;) {
        if (!is_free_function(matching, NEW, i))
            continue;
        const size_t number = names_add(&signatures, function_at(matching, NEW, i).signature);
        ok = number != NOT_FOUND;
        if (ok) {
            later[i] = first[number];
            first[number] = i + 1;
        }
    }
    for (size_t i = 0; ok && signatures.list.count && i < count_of(matching, OLD); i++) {
        const size_t number = is_free_function(matching, OLD, i)
                                  ? names_find(&signatures, function_at(matching, OLD, i).signature)
                                  : NOT_FOUND;
        if (number != NOT_FOUND && first[number]) {
            join(matching, i, first[number] - 1);
            first[number] = later[first[number] - 1];
        }
    }
    names_free(&signatures);
    free(first);
    return ok;
}

/* Where each symbol of a table is: its slot, or UNMATCHED if it has several. */
struct places {
    struct names symbols;
    VEC(size_t) slots;
};

static bool find_places(const struct matching *matching, enum side side, struct places *places)
{
    for (size_t i = 0; i < count_of(matching, side); i++) {
        const char *symbol = slot_at(matching, side, i)->symbol;
        const size_t number = names_add(&places->symbols, symbol ? symbol : "");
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
    struct places places[2] = {0};
    const bool ok =
        find_places(matching, OLD, &places[OLD]) && find_places(matching, NEW, &places[NEW]);
    for (size_t i = 0; ok && i < places[OLD].slots.count; i++) {
        const char *symbol = places[OLD].symbols.list.items[i];
        const size_t number = symbol[0] ? names_find(&places[NEW].symbols, symbol) : NOT_FOUND;
        if (number != NOT_FOUND && is_free(matching, OLD, places[OLD].slots.items[i]) &&
            is_free(matching, NEW, places[NEW].slots.items[number]))
            join(matching, places[OLD].slots.items[i], places[NEW].slots.items[number]);
    }
    for (enum side side = OLD; side <= NEW; side++) {
        names_free(&places[side].symbols);
        free(places[side].slots.items);
    }
    return ok;
}

static bool has_folded(const struct matching *matching, enum side side)
{
    for (size_t i = 0; i < count_of(matching, side); i++)
        if (slot_at(matching, side, i)->flags & ZTI_ENTRY_FOLDED)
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
           (count_of(matching, OLD) == count_of(matching, NEW) ||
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
    const size_t total = count_of(matching, OLD) + count_of(matching, NEW);
    size_t *partners = matching->partners[OLD] = calloc(total + 1, sizeof *partners);
    if (!partners)
        return false;
    matching->partners[NEW] = partners + count_of(matching, OLD);
    for (size_t i = 0; i < total; i++)
        partners[i] = UNMATCHED;
    match_in_place(matching);
    if (!match_moved(matching) ||
        ((has_folded(matching, OLD) || has_folded(matching, NEW)) && !match_folded(matching)))
        return false;
    match_unknown(matching);
    return true;
}

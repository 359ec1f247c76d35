/*
 * Which slot of a new table is which of the old.
 *
 * A slot is known by its function's signature, which overriding keeps. A slot that names no
 * function (pure, null or stripped) could be any, so only its place and the table's length tell.
 */
#ifndef ZTI_JOBS_DIFF_SLOT_MATCH_H
#define ZTI_JOBS_DIFF_SLOT_MATCH_H

#include "jobs/diff/comparison.h"
#include "jobs/diff/tables.h"

constexpr size_t UNMATCHED = SIZE_MAX;

struct matching {
    struct comparison *comparison;
    struct table tables[2];               /* old and new */
    size_t *partners[2];                  /* of each slot, on the other side */
    const struct function **functions[2]; /* of each slot, once it was asked for */
};

/* Fills in `partners`. False if memory ran out; it is to be freed either way. */
bool match_slots(struct matching *matching);
void matching_free(struct matching *matching);

/* NULL if the slot names none. Of folded functions, the likeliest. */
const struct function *function_at(const struct matching *matching, enum side side, size_t i);

static inline const zti_entry *slot_at(const struct matching *matching, enum side side, size_t i)
{
    return &matching->tables[side].slots.items[i];
}

static inline size_t count_of(const struct matching *matching, enum side side)
{
    return matching->tables[side].slots.count;
}

static inline bool is_free(const struct matching *matching, enum side side, size_t i)
{
    return i < count_of(matching, side) && matching->partners[side][i] == UNMATCHED;
}

#endif

/* What a program that was built against the old file may depend on. */
#ifndef ZTI_JOBS_DIFF_REACH_H
#define ZTI_JOBS_DIFF_REACH_H

#include "jobs/diff/comparison.h"

/* Notes what the questions below need to know of the old file as a whole. */
void survey_old_file(struct comparison *comparison);

/* Whether a program can name the symbol. */
bool is_public(const struct pair *pair);

/* The same for a vtable or the type_info of its class. */
bool is_public_class(const struct pair *vtable);

/* Whether a program that uses the symbol may lack a copy of its own. */
bool is_needed(struct comparison *comparison, struct pair *pair);

/* Whether the user's own headers could declare the class, exported or not. It may be NULL. */
bool may_be_in_a_header(const struct pair *class);

enum { ALL_SLOTS = UINT32_MAX >> 1 };

/*
 * How many slots a program may call through, in the table at `offset` in objects of the class. Even
 * a private class is called through those that it inherits from a public one.
 */
size_t reachable_slots(struct comparison *comparison, const struct pair *vtable, int64_t offset);

/* The top of a class's line of first bases, as a number, and how far up that is. */
struct ancestry {
    size_t root, depth;
};

struct ancestry ancestry_of(struct comparison *comparison, const struct pair *pair);

#endif

/* The words of --allow, read once, so that a finding costs the same however many there are. */
#ifndef ZTI_JOBS_ALLOWANCES_H
#define ZTI_JOBS_ALLOWANCES_H

#include "abi/target.h"
#include "base/arena.h"
#include "base/names.h"

/* Zeroed, it allows nothing. A failed allocation sticks in `arena`. */
struct allowances {
    struct arena arena;
    struct names words;
    struct names types;        /* the mangled names of the words that spell a fundamental type */
    const char *wide_codes[3]; /* of the last target that `types` was made for */
};

void allowances_read(struct allowances *allowances, zti_strings lists);
void allowances_free(struct allowances *allowances);

/* Whether a word is this text, which may be NULL. */
bool allows_word(const struct allowances *allowances, const char *text);

/* Whether a word names the type of this _ZTI symbol. X stands for X* and X const* too. */
bool allows_type(struct allowances *allowances, const zti_target *target, const char *symbol);

#endif

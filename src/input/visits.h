/* The files that one input has led to, so that each is read once and none includes itself. */
#ifndef ZTI_INPUT_VISITS_H
#define ZTI_INPUT_VISITS_H

#include "base/index.h"
#include "base/source.h"
#include "base/vec.h"

enum { MOST_NESTING = 32 };

/* Zeroed, there are none. */
struct visits {
    VEC(struct stat) seen;
    struct index by_inode;
    struct stat open[MOST_NESTING]; /* the scripts and thin archives being followed */
    size_t depth;
};

/* Only a file that is new is entered, and must be left. */
bool visits_enter(struct visits *visits, const struct stat *file, bool *is_new, zti_error *error);
void visits_leave(struct visits *visits);
void visits_free(struct visits *visits);

#endif

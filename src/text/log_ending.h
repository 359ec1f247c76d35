/* How a log ends, for the tools whose messages zti does not know. */
#ifndef ZTI_TEXT_LOG_ENDING_H
#define ZTI_TEXT_LOG_ENDING_H

#include "base/span.h"

/* Whether its words say "error", "failed" or the like, of more than none. */
bool plainly_complains(struct span line);

/* Of the "[2/3]" or "[ 50%]" that it starts with, or 0. */
size_t counter_length(struct span line);

/*
 * Of the lines after the last one that shows the build going on. Earlier, a good build's probes and
 * tests say anything. Each is empty if there is none.
 */
struct log_ending {
    struct span complaint; /* the last that plainly says that something failed */
    struct span unknown;   /* the last that is not understood, and so may say the same */
};

struct log_ending read_log_ending(struct span text);

#endif

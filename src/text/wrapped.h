/* Reading across the line breaks that a terminal, a mailer or a build tool has put in. */
#ifndef ZTI_TEXT_WRAPPED_H
#define ZTI_TEXT_WRAPPED_H

#include "base/span.h"

/* Where the line that holds `at` starts, looking no further back than `limit`. */
size_t line_start(struct span text, size_t at, size_t limit);

/* From `at` to the end of its line. */
struct span rest_of_line(struct span text, size_t at);

/* Where text goes on after the break at `at`, and any indent. */
size_t past_break(struct span text, size_t at);

/*
 * Where `words` end, if they stand at `at`; else 0. A break may be anywhere in them. A space in
 * them stands for any number, and for at least one if it comes last.
 */
size_t match_wrapped(struct span text, size_t at, const char *words);

#endif

/* How a log ends, for the tools whose messages zti does not know. */
#ifndef ZTI_TEXT_LOG_ENDING_H
#define ZTI_TEXT_LOG_ENDING_H

#include "base/span.h"

/* Whether its words say "error", "failed" or the like, of more than none. */
bool plainly_complains(struct span line);

/*
 * The last line that plainly says that something failed, if it is near the end and no later line
 * shows that the build went on; else empty. Earlier, a good build's probes and tests say the same.
 */
struct span final_complaint(struct span text);

#endif

/* Types as demanglers print them, amid other words. */
#ifndef ZTI_TEXT_SPELLING_H
#define ZTI_TEXT_SPELLING_H

#include "text/text.h"

/* The length of the type that `text` starts with. One with a bracket left open takes the line. */
size_t spelling_length(struct span text);

/* False for what can only be the start of a type: "Box<int", "ns::", "unsigned" or "_Float1". */
bool spelling_is_whole(struct span spelling);

bool spells_fundamental(struct span spelling);

/* Whether a type that a line break has parted had a space there. */
bool spelling_needs_space(struct span left, struct span right);

/* `prefix` and the mangled name. NULL for templates and the like, which only a compiler knows. */
const char *mangle_spelling(struct arena *arena, const char *prefix, struct span spelling);

#endif

/* What the three kinds of text input have in common. */
#ifndef ZTI_TEXT_TEXT_H
#define ZTI_TEXT_TEXT_H

#include "base/arena.h"
#include "base/span.h"
#include "base/vec.h"

#define SPELLED_PREFIX "typeinfo for "

typedef VEC(zti_typeinfo) record_vec;

/* Checks that `bytes` are text of a readable size, and drops a byte order mark. */
bool text_open(struct span *bytes, zti_error *error);

/* A line without its ending, whichever of LF, CRLF and CR that is. */
bool next_line(struct span *rest, struct span *line);

/* A type_info that a line names: "_ZTIi@V1", "__ZTIi" or "typeinfo for int". */
struct mention {
    struct span before, name, version, after;
    bool spelled;
    bool single_at; /* name@VERSION, not name@@VERSION */
};

/* The first mention in `line`. */
bool find_mention(struct span line, struct mention *mention);

/* The symbol, or NULL for a spelling that only a compiler could mangle. */
const char *mention_symbol(struct arena *arena, const struct mention *mention);

#endif

/* What the three kinds of text input have in common. */
#ifndef ZTI_TEXT_TEXT_H
#define ZTI_TEXT_TEXT_H

#include "base/arena.h"
#include "base/buffer.h"
#include "base/span.h"
#include "base/vec.h"

#define SPELLED_PREFIX "typeinfo for "

typedef VEC(zti_typeinfo) record_vec;

/* Checks that `bytes` are text of a readable size, and drops a byte order mark. */
bool text_open(struct span *bytes, zti_error *error);

/* A line without its ending, whichever of LF, CRLF and CR that is. */
bool next_line(struct span *rest, struct span *line);

/* Lines as a person sees them: trimmed, and without the escapes that colour a terminal. */
struct lines {
    struct span rest;
    struct buffer scratch;
};

/* The line lasts until the next call. */
bool lines_next(struct lines *lines, struct span *line);
bool lines_close(struct lines *lines, zti_error *error);

/* C, C++, assembly or a script, which may well name a type_info and is neither a list nor a log. */
bool is_source_code(struct span text);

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

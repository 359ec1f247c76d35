/* From the bytes that people save to the text that they saw. */
#ifndef ZTI_TEXT_TEXT_H
#define ZTI_TEXT_TEXT_H

#include "base/arena.h"
#include "base/buffer.h"
#include "base/span.h"
#include "base/vec.h"

/* What plain text has for every curly quote, guillemet and corner bracket. */
#define PLAIN_QUOTE '`'

typedef VEC(zti_typeinfo) record_vec;

/* Checks that `bytes` are text of a readable size, and drops a byte order mark. */
bool text_open(struct span *bytes, zti_error *error);

/* As text_open, for what a person saved, which may be UTF-16. */
bool text_decode(struct arena *arena, struct span *bytes, zti_error *error);

/* A line without its ending, whichever of LF, CRLF and CR that is. */
bool next_line(struct span *rest, struct span *line);

/* Adds `text` without terminal escapes, and with plain spaces, quotes and line endings. */
void add_plain_text(struct buffer *out, struct span text);

/* Lines of plain text, trimmed. */
struct lines {
    struct span rest;
    struct buffer scratch;
};

/* The line lasts until the next call. */
bool lines_next(struct lines *lines, struct span *line);
bool lines_close(struct lines *lines, zti_error *error);

/* Whether some line is one that only C, C++, assembly or a script has. */
bool has_source_lines(struct span text);

#endif

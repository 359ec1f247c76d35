/*
 * Who says a piece of a log, and in what tone. Most of this is told by its shape, which no
 * translation changes: "ld: ", "a.o:(.text+0x1c): ", ">>> ". Words are needed only to show that a
 * name is not undefined, or where a message has no such shape.
 */
#ifndef ZTI_TEXT_LOG_VOICE_H
#define ZTI_TEXT_LOG_VOICE_H

#include "base/span.h"

#define SHELLS "sh ash bash dash ksh zsh"

enum tone { TONE_NONE, TONE_REMARK, TONE_ERROR };

enum topic {
    TOPIC_UNKNOWN,
    TOPIC_UNDEFINED,
    TOPIC_REFERRER, /* who needs what is undefined */
    TOPIC_OTHER,    /* a failure of another kind, such as a duplicate or a bad relocation */
    TOPIC_PROGRESS  /* what a linker says while all is well */
};

struct voice {
    /* Of the last message in the piece. */
    bool linker;   /* it names a linker or a loader */
    bool place;    /* it names a section and an offset, as only a linker does */
    bool line;     /* it names a line of source */
    bool compiler; /* and a column too */
    enum tone tone;
    enum topic topic;
    bool is_stale; /* a line has ended since it opened */
    size_t end;    /* of the last of these signs */

    /* Of the whole piece. */
    bool failure; /* some program says that it failed */
    bool warning;
    bool loader;
    const char *format;  /* that only such a linker or loader would say this of, if not ELF */
    struct span program; /* the path of the first linker named */
};

struct voice voice_of(struct span piece);

/* Of a path from any system. */
struct span last_component(struct span path);

/* Whether the line starts with "program: ", for a program that matches one of the patterns. */
bool is_said_by(struct span line, const char *patterns);

/* "in function `f':", in any language. */
bool is_heading(struct span line);

/* Whether a line is source that a compiler quotes: "  12 | error: return -1;". */
bool has_gutter(struct span line);

/* A compiler quotes source above a caret, or beside a gutter. */
bool is_excerpt(struct span line, struct span below);

/* Whether the piece is, or holds, the start of a message. */
static inline bool voice_opens(const struct voice *voice)
{
    return voice->linker || voice->place || voice->compiler || voice->tone != TONE_NONE ||
           voice->topic == TOPIC_REFERRER;
}

#endif

/* Whether a log says of a name that it is undefined, or only mentions it. */
#ifndef ZTI_TEXT_LOG_SUBJECT_H
#define ZTI_TEXT_LOG_SUBJECT_H

#include "text/log_voice.h"
#include "text/mention.h"

/* What comes before a name, back to the start of its message. */
struct preamble {
    struct voice voice;
    char quote;    /* that opens the name, or NUL */
    bool in_prose; /* a word comes before that quote */
    bool borrowed; /* the voice is that of the lines above */
};

/* `limit` is where the mention before this one ends. */
struct preamble preamble_of(struct span text, size_t limit, const struct mention *mention);

/* Whether what comes before a name on its line is prose, as no list has. */
bool ends_in_sentence(struct span piece);

/* For a mention whose name has been taken. */
bool is_undefined(struct span text, const struct preamble *preamble, const struct mention *mention);

/* The symbol of any kind that a line says is undefined; empty if there is none. */
struct span undefined_subject(struct span line, const struct voice *voice);

#endif

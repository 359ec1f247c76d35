/* The few words by which a log shows what its shape cannot. Reading a log starts in log.c. */
#ifndef ZTI_TEXT_LOG_PHRASES_H
#define ZTI_TEXT_LOG_PHRASES_H

#include "base/span.h"

/* In order: the tones come first, and the kinds of undefined stand together. */
enum sense {
    WARNING,
    NOTE,
    ERROR,
    FAILURE,
    UNDEFINED,
    UNDEFINED_AT_LOAD,
    UNDEFINED_AFTER_ALL, /* though the message is about a relocation */
    REFERRER,
    OTHER,
    PROGRESS,
    FORMAT_ONLY
};

struct phrase {
    const char *words; /* as match_wrapped() takes them, with the first letter small: it matches
                          either case */
    enum sense sense;
    const char *format;
};

/* The phrase that stands at `at`, and where it ends; or NULL. */
const struct phrase *phrase_at(struct span text, size_t at, size_t *end);

#endif

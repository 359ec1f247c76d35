/* A name in a log, which wrapping may have spread over several lines. */
#ifndef ZTI_TEXT_LOG_NAME_H
#define ZTI_TEXT_LOG_NAME_H

#include "text/mention.h"

enum { MOST_WRAPPED_LINES = 64 };

/*
 * As mention_take_name(), and joins the lines, in `scratch`. False if the name is cut short, or may
 * be: then it could be taken for another type.
 */
bool take_wrapped_name(struct span text, struct mention *mention, bool quoted,
                       struct buffer *scratch);

static inline bool is_quote(char c)
{
    return c == '\'' || c == '"' || c == PLAIN_QUOTE;
}

#endif

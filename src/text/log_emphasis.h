/* Markdown's stars, which would turn a name without quotes into that of a pointer. */
#ifndef ZTI_TEXT_LOG_EMPHASIS_H
#define ZTI_TEXT_LOG_EMPHASIS_H

#include "text/text.h"

/* For plain text. Takes out the stars that stand in pairs on one line. */
void drop_emphasis(struct buffer *text);

#endif

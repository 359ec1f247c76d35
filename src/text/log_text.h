/* A log as the linker wrote it, from a log as people bring it. */
#ifndef ZTI_TEXT_LOG_TEXT_H
#define ZTI_TEXT_LOG_TEXT_H

#include "text/text.h"

/* Fills an empty buffer: plain text, with no fixed-width fold, margin, or JSON's or HTML's escapes.
 */
void add_log_text(struct buffer *out, struct span text);

#endif

/* A log as the linker wrote it, from a log as people bring it. */
#ifndef ZTI_TEXT_LOG_TEXT_H
#define ZTI_TEXT_LOG_TEXT_H

#include "text/text.h"

/* Undoes a fixed-width fold and the escapes of JSON and HTML, and adds the plain text. */
void add_log_text(struct buffer *out, struct span text);

#endif

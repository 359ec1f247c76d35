/* The folds and margins that a terminal, a mailer or a build service gives a log. */
#ifndef ZTI_TEXT_LOG_LAYOUT_H
#define ZTI_TEXT_LOG_LAYOUT_H

#include "text/text.h"

/* For plain text that ends in a break. Breaks that are not those of a fixed-width fold stay, to be
 * read across. */
void undo_layout(struct buffer *text);

#endif

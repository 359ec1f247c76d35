/* What to call the function that a slot leads to. */
#ifndef ZTI_DECODE_VTABLE_FUNCTION_NAMES_H
#define ZTI_DECODE_VTABLE_FUNCTION_NAMES_H

#include "decode/vtable/survey.h"

/* Sets the symbol, address and flags of `entry`, for a word of the group in hand. */
bool name_function(struct survey *survey, const struct word *word, zti_entry *entry);

/* False if the word is bound to a name that no virtual function could have. */
bool may_be_virtual(const struct survey *survey, const struct word *word);

#endif

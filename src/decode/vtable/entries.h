/* From the words of the group in hand to the entries of its record. */
#ifndef ZTI_DECODE_VTABLE_ENTRIES_H
#define ZTI_DECODE_VTABLE_ENTRIES_H

#include "decode/vtable/survey.h"

/* Room for them, or NULL. */
zti_entry *new_entries(struct survey *survey, struct vtable *vtable, size_t count);

/* False, with an error that names the vtable, if the word could not be understood. */
bool check_word(struct survey *survey, const struct vtable *vtable, const struct word *word,
                uint64_t offset);

bool make_entries(struct survey *survey, struct vtable *vtable);

#endif

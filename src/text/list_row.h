/* What the columns or words around a symbol say of it, as a letter of nm's. */
#ifndef ZTI_TEXT_LIST_ROW_H
#define ZTI_TEXT_LIST_ROW_H

#include "base/span.h"

/* "0000000000001139 T main" or "U puts" */
bool is_nm_row(struct span line);

/* "16  rtti           _ZTI1A", from zti nm -l --vtables: it refers to a symbol, and lists none. */
bool is_vtable_entry_row(struct span line);

/* nm's letter comes before the name, or after it in the POSIX format. NUL if there is none. */
char letter_beside(struct span before, struct span after);

/* For the formats that use words: abilists, readelf, objdump and nm's longer forms. */
char letter_by_words(struct span line);

uint32_t traits_of_letter(char letter);

#endif

/* Reading a group's words, and finding the address point of each of its tables. */
#ifndef ZTI_DECODE_VTABLE_TABLES_H
#define ZTI_DECODE_VTABLE_TABLES_H

#include "decode/vtable/survey.h"

enum { BEFORE_POINT = 2 }; /* the offset-to-top and the type_info */

/*
 * Makes the site the group in hand. Each table is taken to end where the next one's offset-to-top
 * is. A measured site stops at the first word that no vtable could hold there.
 */
bool load_group(struct survey *survey, const struct site *site);

/* One table, with no offsets. */
static inline bool is_plain(const struct group *group)
{
    return group->tables.count == 1 && group->tables.items[0].point == BEFORE_POINT;
}

/* Whether the group in hand has any pointer, as it would not if its layout had been mistaken. */
bool has_pointers(const struct group *group);

#endif

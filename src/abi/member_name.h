/* Which class a symbol is a member of, and what kind of member. */
#ifndef ZTI_ABI_MEMBER_NAME_H
#define ZTI_ABI_MEMBER_NAME_H

#include "base/span.h"

enum member_kind {
    NOT_A_MEMBER,
    MEMBER_CONSTRUCTOR,
    MEMBER_DATA,
    MEMBER_FUNCTION, /* one that may be virtual, as a destructor may */
};

/* What the symbols of a class's members have after _ZN: 1a1B for N1a1BE, and 1B for 1B. */
struct span member_prefix(const char *type);

/* What follows the _ZN and the qualifiers of a symbol; NULL if it is no nested name. */
const char *nested_part(const char *symbol);

/* By the rest of the symbol, after a prefix. A member of a nested class is not the outer's. */
enum member_kind kind_of_member(const char *rest);

/* The same for "a::B<int>::f(int) const". Sets the class's spelling. */
enum member_kind kind_of_spelled_member(const char *spelling, struct span *owner);

/* The digit of D0 (deleting), D1 or D2 (base), for a destructor or a thunk to one; else 0. */
char kind_of_destructor(const char *symbol);

#endif

/* What the name of a function says about a slot that leads to it. */
#ifndef ZTI_DECODE_VTABLE_SLOT_SYMBOLS_H
#define ZTI_DECODE_VTABLE_SLOT_SYMBOLS_H

#include "abi/member_name.h"

enum fitness {
    LABEL,           /* a mapping symbol or a private alias, which names nothing for a person */
    NO_MEMBER,       /* so not a virtual function */
    BASE_DESTRUCTOR, /* D2, which is often the same code as the D1 that a slot holds */
    MEMBER,
};

/* Only the second tells a BASE_DESTRUCTOR from other members, which takes a parse. */
enum fitness fitness_of(struct span symbol);
enum fitness fitness_of_alias(const char *symbol);

/* ZTI_ENTRY_THUNK, ZTI_ENTRY_PURE, ZTI_ENTRY_DELETED or 0. */
uint8_t flags_of_slot(struct span symbol);

static inline bool is_destructor(const char *symbol)
{
    return symbol && kind_of_destructor(symbol);
}

#endif

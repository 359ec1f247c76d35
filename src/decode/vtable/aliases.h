/* The symbols that may name functions, by place, and which of those at one place to prefer. */
#ifndef ZTI_DECODE_VTABLE_ALIASES_H
#define ZTI_DECODE_VTABLE_ALIASES_H

#include "decode/decoder.h"

#include <zti/vtable.h>

/* A name that has been copied out of the image, and what it says of a slot. */
struct function_name {
    const char *text;
    uint32_t flags;
    bool is_import; /* the place is only that of a stub */
};

/* Zeroed, it is empty. */
struct aliases {
    VEC(struct alias) all;
    VEC(struct fold) folds;
    struct index by_place; /* the first at each */
    struct arena scratch;
};

/* All are added, and then indexed, before any is asked for. */
bool reserve_aliases(struct aliases *aliases, size_t count);
bool add_alias(struct aliases *aliases, uint64_t place, const struct symbol *symbol);
bool index_aliases(struct aliases *aliases);
void aliases_free(struct aliases *aliases);

/* Says that `place` will soon be asked for. */
void expect_place(const struct aliases *aliases, uint64_t place);

/* Whether there are symbols at `place`, and all are weak. */
bool is_weak_at(const struct aliases *aliases, uint64_t place);

/* The slot whose function is to be named. */
struct slot_context {
    const zti_typeinfo *type; /* the class of its group, or NULL */
    const zti_entry *entry;   /* after those of its table that are done */
};

/* Leaves `name` alone if no symbol is there. */
bool name_at(struct aliases *aliases, struct decoder *decoder, uint64_t place,
             struct slot_context slot, struct function_name *name);

#endif

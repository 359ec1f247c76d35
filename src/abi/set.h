/* Sets of fundamental types. */
#ifndef ZTI_ABI_SET_H
#define ZTI_ABI_SET_H

#include "abi/target.h"
#include "base/arena.h"
#include "base/names.h"

enum named_set { SET_CORE, SET_ABI, SET_GCC, SET_CLANG, SET_ALL, SET_COUNT };

const char *named_set_name(enum named_set set);
bool named_set_find(const char *name, enum named_set *set, zti_error *error);
bool named_set_holds(const zti_target *target, enum named_set set, const struct type_row *type);

/* Whether a program for the target can use the type. */
bool type_is_available(const zti_target *target, const struct type_row *type);

/* Whether a compiler of `family` may leave the type's type_info to the runtime. */
bool type_is_expected(const zti_target *target, enum named_set family, const struct type_row *type);

/* Codes. A zeroed set is empty. */
struct type_set {
    struct names codes;
    struct arena arena;
};

bool set_add(struct type_set *set, const char *code, zti_error *error);
bool set_select(struct type_set *set, const zti_target *target, zti_selection selection,
                zti_error *error);
void set_free(struct type_set *set);

/* Puts the types in the table's order, so that output does not depend on how they were given. */
bool set_sort(struct type_set *set, zti_error *error);

/* The types as an argument to --types, unquoted. */
const char *set_as_argument(struct arena *arena, const struct type_set *set,
                            const zti_target *target);

static inline bool set_has(const struct type_set *set, const char *code)
{
    return names_has(&set->codes, code);
}

#endif

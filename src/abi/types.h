/* The fundamental types, and the mangled codes that name them (Itanium C++ ABI 5.1.5.2). */
#ifndef ZTI_ABI_TYPES_H
#define ZTI_ABI_TYPES_H

#include "base/error.h"

enum { CODE_SIZE = 128 }; /* holds any code that zti accepts, and its NUL */

enum float_format { NOT_FLOAT, HALF, BFLOAT, SINGLE, DOUBLE, X87, M68881, IBM, QUAD, DECIMAL, FP8 };

/* Sizes that the target decides. Any other value of type_row.size is in bytes. */
enum {
    AS_INT = 100,
    AS_LONG,
    AS_POINTER,
    AS_WCHAR,
    AS_CHAR32,
    AS_DOUBLE,
    AS_LONG_DOUBLE,
    AS_WIDEST
};

enum type_flags {
    IN_CORE = 1 << 0,
    IN_ABI = 1 << 1, /* the list of ABI 2.9.2 holds `core` and these */
    GCC_ALWAYS = 1 << 2,
    CLANG_ALWAYS = 1 << 3,
    STORAGE_ONLY = 1 << 4,
    SELF_EMITTED = 1 << 5, /* compilers emit it where it is used, so no link needs the runtime's */
    CLANG_EMITS = 1 << 6,  /* where it is used, though GCC leaves it to the runtime */
    WIDE_ALIGNED = 1 << 7, /* aligned to its size on i386, where 4 is otherwise the most */
};

struct type_row {
    const char *code;
    const char *spelling; /* as demanglers print it */
    uint8_t size;
    enum float_format format;
    unsigned flags;
    const char *aliases; /* between spaces */
};

/* NULL past the end. */
const struct type_row *type_row_at(size_t index);
const struct type_row *type_row_by_code(const char *code);
const struct type_row *type_row_by_spelling(const char *spelling);
const char *float_format_name(enum float_format format);

/* Whether all of `text` is the code of one fundamental type, in the table or not. */
bool is_type_code(const char *text);

/* The three types whose type_info a runtime holds for each X. */
enum form { FORM_PLAIN, FORM_POINTER, FORM_CONST_POINTER, FORM_COUNT };

const char *form_prefix(enum form form);

/* The code of X if `name` mangles X, X* or X const*, else NULL. `form` may be NULL. */
const char *fundamental_code(const char *name, enum form *form);

#endif

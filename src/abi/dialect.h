/*
 * One type can have two mangled names: each standard library, and each of libstdc++'s ABIs, puts
 * its own inline namespace in them, and GCC and Clang write nullptr differently.
 *
 * A `type` here is a bare mangled name, and a `spelling` is what some demangler made of one.
 */
#ifndef ZTI_ABI_DIALECT_H
#define ZTI_ABI_DIALECT_H

#include "base/arena.h"

/* Quick tests. Two names of one type both pass the first, and at least one passes the second. */
bool may_have_other_name(const char *type);
bool may_show_dialect(const char *type);

/* A key that is the same for all the names of one type. */
const char *neutral_name(struct arena *arena, const char *type);
const char *neutral_spelling(struct arena *arena, const char *spelling);

/* A key that is the same for one name, whichever demangler spelled it. */
const char *plain_spelling(struct arena *arena, const char *spelling);

/* The standard library that a spelling belongs to; NULL if it may be any. */
const char *standard_library_of(const char *spelling);

/* How code that uses such a name was built, as "for libc++"; NULL if the name does not show. */
const char *dialect_shown_by(const char *spelling);

struct name_in_file {
    const char *spelling, *file;
};

struct mismatch {
    const char *why; /* "a.o was built for libc++, and b.so for libstdc++" */
    const char *cure;
};

/* For two names with the same neutral key. The text does not depend on the type. */
struct mismatch explain_mismatch(struct arena *arena, struct name_in_file first,
                                 struct name_in_file second);

/* From one name alone. `why` is NULL unless it has a mark that a flag of libstdc++ takes away. */
struct mismatch guess_mismatch(struct arena *arena, const char *spelling);

#endif

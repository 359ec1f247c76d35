/* From mangled names to C++ spellings, for the types that zti's own table knows. */
#ifndef ZTI_ABI_SPELL_H
#define ZTI_ABI_SPELL_H

#include "abi/target.h"
#include "base/arena.h"
#include "base/buffer.h"

/* With a target, `g` is "long double" where it is that; with NULL, as demanglers print it. */
const char *spell_row(const zti_target *target, const struct type_row *type);

/* Adds a fundamental type under any pointers and qualifiers. False if `name` is something else. */
bool spell_fundamental(struct buffer *out, const zti_target *target, const char *name);

/* Any type, from its name or its _ZTI symbol. What cannot be demangled is kept as it is. */
const char *spell_type(struct arena *arena, const zti_target *target, const char *name);

#endif

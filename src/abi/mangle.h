/* From C++ spellings to mangled names. */
#ifndef ZTI_ABI_MANGLE_H
#define ZTI_ABI_MANGLE_H

#include "abi/target.h"

enum { NAME_SIZE = 512 }; /* holds any name that the mangler makes */

/*
 * Mangles a spelling. A NULL target reads it as a demangler means it, where "long double" is
 * always `e`. `unqualified` drops top-level qualifiers.
 */
bool mangle_type(const zti_target *target, struct span spelling, bool unqualified,
                 char name[NAME_SIZE], zti_error *error);

/* The code of X, from X, X* or X const* given as a spelling, a mangled name or a symbol. */
bool code_of_type(const zti_target *target, struct span text, char code[CODE_SIZE],
                  zti_error *error);

#endif

/* The fundamental type_info that a runtime offers: of each, the copy a linker would take. */
#ifndef ZTI_JOBS_VERIFY_DEFINITIONS_H
#define ZTI_JOBS_VERIFY_DEFINITIONS_H

#include "abi/set.h"
#include "input/file.h"

enum reach { REACH_HIDDEN, REACH_OLD_VERSION, REACH_EXPORTED };

struct copy {
    const zti_typeinfo *record;
    const struct module *module;
    const struct copy *other; /* another version of the symbol, in the same module */
};

/* A zeroed offer is empty. It borrows from the files that are added. */
struct definitions {
    struct names symbols;
    VEC(struct copy) copies; /* by number in symbols */
    struct names string_symbols;
    string_vec strings; /* by number in string_symbols */
    struct type_set types;
    bool names_only;
};

/* In link order. */
bool definitions_add(struct definitions *definitions, const zti_file *file, zti_error *error);
void definitions_free(struct definitions *definitions);

const struct copy *definitions_find(const struct definitions *definitions, const char *symbol);
enum reach reach_of(const struct copy *copy);

/* False where only its name is known: in a list, or in a stub. */
bool copy_has_contents(const struct copy *copy);

/* The string that the copy's name pointer leads to, in whichever module; NULL if none. */
const char *definitions_name_of(const struct definitions *definitions, const struct copy *copy);

#endif

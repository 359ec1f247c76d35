/* The fundamental type_info that a runtime offers: of each, the copy a linker would take. */
#ifndef ZTI_RTTI_OFFER_H
#define ZTI_RTTI_OFFER_H

#include "abi/set.h"
#include "input/file.h"

enum reach { REACH_HIDDEN, REACH_OLD_VERSION, REACH_EXPORTED };

struct copy {
    const zti_typeinfo *record;
    const struct module *module;
    const struct copy *other; /* another version of the symbol, in the same module */
};

/* A zeroed offer is empty. It borrows from the files that are added. */
struct offer {
    struct names symbols;
    VEC(struct copy) copies; /* by number in symbols */
    struct names string_symbols;
    string_vec strings; /* by number in string_symbols */
    struct type_set types;
    bool has_lists;
};

/* In link order. */
bool offer_add(struct offer *offer, const zti_file *file, zti_error *error);
void offer_free(struct offer *offer);

const struct copy *offer_find(const struct offer *offer, const char *symbol);
enum reach reach_of(const struct copy *copy);

/* The string that the copy's name pointer leads to, in whichever module; NULL if none. */
const char *offer_name_of(const struct offer *offer, const struct copy *copy);

#endif

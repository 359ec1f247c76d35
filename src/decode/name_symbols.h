/*
 * The _ZTS strings of a linked file. libc++ compares their addresses, and an optimiser takes
 * `typeid(T).name()` straight from the string, so a module may hold T's name and no type_info.
 */
#ifndef ZTI_DECODE_NAME_SYMBOLS_H
#define ZTI_DECODE_NAME_SYMBOLS_H

#include "decode/module.h"

/* A trait of these records alone: code may use the name without going through a type_info. */
enum { NAME_USED_BY_CODE = 1 << 30 };

struct name_search {
    struct arena *arena;
    record_vec *found; /* each name once */
    /* Whether a string that no symbol names is worth taking for the name of a type. */
    bool (*is_type)(const void *context, const char *name);
    const void *context;
};

/* For a module whose contents are loaded. */
bool find_name_symbols(const struct module *module, const struct name_search *search,
                       zti_error *error);

#endif

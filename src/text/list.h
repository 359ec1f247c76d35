/*
 * Symbol lists. Plain lists, nm's output, libstdc++'s baselines, libc++'s abilists and Debian's
 * symbols files all come to a name on each line, with a few telling words around it.
 */
#ifndef ZTI_TEXT_LIST_H
#define ZTI_TEXT_LIST_H

#include "text/text.h"

struct list_facts {
    bool has_versions;
    bool marks_defaults;    /* it tells name@@VERSION from name@VERSION */
    bool incomplete;        /* some class is spelled in a way that cannot be mangled back */
    bool has_other_symbols; /* so it was not picked out for its RTTI */
    const char *const
        *libraries; /* that a Debian symbols file has parts for, as each record says */
    size_t library_count;
};

/* A Debian entry or an nm row that cannot be mangled back has a symbol like "vtable for Box<int>".
 */
bool list_read(struct arena *arena, struct span text, record_vec *records, record_vec *vtables,
               struct list_facts *facts, zti_error *error);

#endif

/* One fundamental type_info, held against the record that the ABI prescribes. */
#ifndef ZTI_JOBS_VERIFY_CHECK_H
#define ZTI_JOBS_VERIFY_CHECK_H

#include "decode/module.h"

enum { MOST_FAULTS = 5 };

struct fault {
    const char *code, *expected, *found;
    zti_severity severity;
    const char *remark; /* what it does to a program, or NULL */
};

struct subject {
    const zti_typeinfo *record;
    const struct module *module;
    const char *name;       /* the string that its name pointer leads to, or NULL */
    bool pointee_is_a_copy; /* the pointee has the right name, but is not the symbol's object */
};

/* Gives the number of faults, whose text is put in `arena`. */
size_t check_contents(struct arena *arena, const zti_typeinfo *expected,
                      const struct subject *subject, struct fault faults[MOST_FAULTS]);

/* "symbol+offset", or a number, for people. */
const char *describe_ref(struct arena *arena, zti_ref ref);

#endif

/* The functions in vtables, as people spell them and as overriding sees them. */
#ifndef ZTI_JOBS_DIFF_FUNCTIONS_H
#define ZTI_JOBS_DIFF_FUNCTIONS_H

#include "base/arena.h"
#include "base/names.h"

struct function {
    const char *symbol;
    const char *spelling; /* "ns::S::f(int) const"; of a thunk, that of its target */
    size_t class_length;  /* of "ns::S" */
    size_t signature;     /* a number for "f(int) const", which an override shares */
    bool is_destructor;
};

/* Remembers them, since a class's functions recur in all its heirs. Zeroed, it is empty. */
struct functions {
    struct names symbols, signatures;
    VEC(const struct function *) known; /* by number in symbols */
    /* By the address of the name, which all the slots that a function fills share. */
    struct recent_function {
        const char *symbol;
        const struct function *function;
    } recent[1024];
};

/* The result and its texts are in `arena`, which fails if memory runs out. */
const struct function *function_of(struct functions *functions, struct arena *arena,
                                   const char *symbol);
bool is_member_of(const struct function *function, const char *class);
void functions_free(struct functions *functions);

#endif

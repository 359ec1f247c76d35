/* The functions in vtables, as people spell them and as overriding sees them. */
#ifndef ZTI_JOBS_DIFF_FUNCTIONS_H
#define ZTI_JOBS_DIFF_FUNCTIONS_H

#include "base/arena.h"
#include "base/names.h"

struct function {
    const char *spelling;  /* "ns::S::f(int) const"; of a thunk, that of its target */
    size_t class_length;   /* of "ns::S" */
    const char *signature; /* "f(int) const", which an override shares; "~" for any destructor */
};

/* Remembers them, since a class's functions recur in all that derive from it. Zeroed, it is empty.
 */
struct functions {
    struct names symbols;
    VEC(struct function) spelled;
};

/* `symbol` must outlive `functions`. If memory runs out, the arena fails. */
struct function function_of(struct functions *functions, struct arena *arena, const char *symbol);
void functions_free(struct functions *functions);

static inline bool is_destructor(struct function function)
{
    return function.signature[0] == '~';
}

#endif

/* What a compiler driver would link, from the commands that `-###` makes it print. */
#ifndef ZTI_LINK_DRIVER_H
#define ZTI_LINK_DRIVER_H

#include "abi/set.h"
#include "input/search.h"

struct driver {
    const char *command;
    const char *triple;      /* or NULL */
    bool is_triple_exact;    /* no flag can have chosen another word size or ABI */
    const char *long_double; /* as its flags choose it, or NULL */
    enum named_set family;   /* SET_GCC, SET_CLANG, or SET_ALL if it is neither */
    string_vec runtimes;     /* the C++ runtime's files; none for a C compiler */
    const char *not_found;   /* a runtime on the link line that could not be found */
    string_vec directories;  /* its -L options */
    const char *sysroot;
};

/* `command`, else $CXX, else "c++". */
const char *driver_command(const char *command);

bool driver_ask(struct driver *driver, struct arena *arena, const char *command, zti_error *error);
/* Adds to a target taken from a file what only the compiler knows: the C library, and its flags. */
void driver_refine(const struct driver *driver, zti_target *target);

void driver_free(struct driver *driver);

/* Whether a library's file name is that of a C++ runtime. */
bool is_runtime_name(const char *name);

#endif

/* What a compiler driver would link, in its own words. The `zti link` job is in jobs/link. */
#ifndef ZTI_TOOLCHAIN_DRIVER_H
#define ZTI_TOOLCHAIN_DRIVER_H

#include "abi/set.h"
#include "input/search.h"
#include "toolchain/compiler_line.h"
#include "toolchain/linker_line.h"

#include <signal.h>

struct driver {
    const char *command;
    const char *triple;      /* or NULL */
    bool is_triple_exact;    /* no flag can have chosen another word size or ABI */
    const char *long_double; /* as its flags choose it, or NULL */
    enum named_set family;   /* SET_GCC, SET_CLANG, or SET_ALL if it is neither */
    string_vec runtimes;     /* the C++ runtime's files; none for a C compiler */
    const char *not_found;   /* a runtime on the link line that could not be found */
    zti_strings directories; /* the linker's -L options */
    const char *sysroot;
    string_vec libraries;       /* the other files that the command names itself, by -l or path */
    string_vec own_directories; /* the -L options that it gives itself */
    const struct linker *linker;
    bool uses_lld;
    string_vec linker_words;
    struct linker_line link;
};

/* `command`, else $CXX, else "c++". */
const char *driver_command(const char *command);

bool driver_ask(struct driver *driver, struct arena *arena, const char *command, zti_error *error);
bool driver_ask_line(struct driver *driver, struct arena *arena, const struct compiler_line *line,
                     const volatile sig_atomic_t *signal, zti_error *error);

/* Adds to a target taken from a file what only the compiler knows: the C library, and its flags. */
void driver_refine(const struct driver *driver, zti_target *target);

void driver_free(struct driver *driver);

/* Whether a library's file name is that of a C++ runtime. */
bool is_runtime_name(const char *name);
/* The same, for what follows -l. */
bool is_runtime_option(const char *name);

#endif

/* Getting a compiler driver to tell its target and its link command. */
#ifndef ZTI_TOOLCHAIN_QUESTION_H
#define ZTI_TOOLCHAIN_QUESTION_H

#include "abi/set.h"
#include "toolchain/compiler_line.h"

#include <signal.h>

/* As a library, it is an input that only the link command names, whatever -x says. */
#define QUESTION_MARKER "zti-question"

struct question {
    const struct compiler_line *line;
    struct arena *arena;
    const volatile sig_atomic_t *signal; /* to pass on to the compiler, or NULL */
};

struct answer {
    const char *triple; /* or NULL */
    enum named_set family;
    bool uses_lld;
    string_vec linker_words; /* after the linker's name; the caller frees them, even on failure */
};

bool ask_compiler(const struct question *question, struct answer *answer, zti_error *error);

/* Clang's triple for one of Apple's architectures, with the platform's version. NULL on failure. */
const char *ask_apple_triple(const struct question *question, const char *architecture,
                             zti_error *error);

#endif

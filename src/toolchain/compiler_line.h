/* A compiler's command line, as far as it can be understood without running it. */
#ifndef ZTI_TOOLCHAIN_COMPILER_LINE_H
#define ZTI_TOOLCHAIN_COMPILER_LINE_H

#include "base/command.h"

/* An operand, or an option with its value. */
struct argument {
    const char *word;
    const char *value; /* the next word, if the option takes it; else NULL */
};

struct compiler_line {
    string_vec program;             /* "ccache c++", "zig c++" */
    VEC(struct argument) arguments; /* with response files read */
    string_vec architectures;       /* Apple's -arch */
    const char *output;
    bool is_output_exact; /* the linker is given it, so no driver adds ".exe" */
    bool is_linker;       /* the program is a linker itself */
    bool links;           /* to a program or a shared library */
    bool compiles;        /* has sources among its operands */
    bool reads_stdin;     /* for one of them */
    bool is_shared;
};

bool compiler_line_read(struct compiler_line *line, struct arena *arena, zti_strings words,
                        zti_error *error);
void compiler_line_free(struct compiler_line *line);

/* Adds the program and its arguments to `words`, but for those that `leave_out`, if any, picks. */
bool compiler_line_copy(const struct compiler_line *line, bool (*leave_out)(struct argument),
                        string_vec *words, zti_error *error);

/* Adds what the line itself passes to the linker: operands, -l, -L, and what is inside -Wl. */
bool compiler_line_for_linker(const struct compiler_line *line, struct arena *arena,
                              string_vec *words, zti_error *error);

/* Adds each of the space-separated `options` in the way that gets it to the linker. */
bool add_linker_options(const struct compiler_line *line, struct arena *arena, const char *options,
                        string_vec *words, zti_error *error);

/* Whether any word of the program has a file name that matches. */
bool program_matches(const struct compiler_line *line, const char *patterns);

/* Whether it names an input or the output, or only tells how to link this one file. */
bool is_particular(struct argument argument);

static inline bool is_operand(struct argument argument)
{
    return argument.word[0] != '-' || !argument.word[1];
}

#endif

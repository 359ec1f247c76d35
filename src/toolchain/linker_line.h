/* A linker's command line: the files that it names, and where it looks for libraries. */
#ifndef ZTI_TOOLCHAIN_LINKER_LINE_H
#define ZTI_TOOLCHAIN_LINKER_LINE_H

#include "base/command.h"
#include "toolchain/linkers.h"

struct linker_input {
    const char *word;  /* a path, or -lNAME */
    bool is_static;    /* only an archive will do */
    bool is_whole;     /* every member of it is taken */
    bool is_as_needed; /* a shared library is dropped, unless something before it wants it */
    const char *path;  /* set by linker_line_resolve; NULL if it was not found */
};

struct linker_line {
    VEC(struct linker_input) inputs;
    string_vec directories;
    string_vec wanted;     /* symbols that -u asks for */
    const char *collector; /* the flag that drops unused code, or NULL */
    const char *sysroot;
    const char *machine;         /* the value of -m, or NULL */
    const char *dependency_file; /* that it writes for make, or NULL */
    const char *output;          /* or NULL */
    bool is_shared;
    bool is_symbolic; /* a library looks for every symbol in itself first */
};

/* `words` are those after the program. */
bool linker_line_read(struct linker_line *line, struct arena *arena, zti_strings words,
                      zti_error *error);

/* Finds each input. Libraries for other machines than `target`, if given, are passed over. */
void linker_line_resolve(struct linker_line *line, struct arena *arena, const struct linker *linker,
                         const zti_target *target);

void linker_line_free(struct linker_line *line);

#endif

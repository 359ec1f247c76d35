/* Comparing two files. */
#ifndef ZTI_DIFF_H
#define ZTI_DIFF_H

#include <zti/file.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct zti_change {
    const char *change; /* "added", "removed", "moved", "changed" or "undecided" */
    const char *symbol; /* "" for a slice or a library; demangled, if only a list spells it */
    const char *field;  /* "version", "bases", "slot", ...; NULL if the symbol came or went */
    const char *before, *after; /* one is NULL for a slot that came or went */
    const char *type;           /* in C++ spelling; of a vtable, its class */
    const char *subject;        /* within a vtable, what changed: "S::f()"; else NULL */
    const char *function;       /* the symbol of the function in that slot, or NULL */
    const char *arch;           /* its slice of a universal file, or NULL */
    size_t leader; /* the index of the change that best stands for all those of the same cause */
    bool breaking; /* it can break a program that was built against the old file */
    bool allowed;  /* accepted by the options */
    const char *library; /* if undecided: the re-exported library that could not be read */
    ZTI_RESERVED(4);
} zti_change;

typedef struct zti_changes {
    const zti_change *items;
    size_t count;
    bool names_only;     /* one side is a list */
    bool slots_compared; /* both sides record the entries of their vtables */
    size_t undecided;    /* vtables that programs may use, whose slots could have moved unseen */
    size_t hidden_moves; /* hidden classes whose slots moved or went, and were taken for private */
} zti_changes;

typedef struct zti_diff_options {
    bool breaking_only;
    /*
     * Changes to accept. Each is a list, with commas, of types, symbols, functions, scopes such as
     * "detail::*", and the words of `change` and `field`.
     */
    zti_strings allow;
    const char *sysroot; /* the SDK, for the system's libraries that a dylib re-exports */
    bool strict; /* what `undecided` and `hidden_moves` count is breaking; lists are refused */
    ZTI_RESERVED(4);
} zti_diff_options;

/*
 * Changes in order of symbol. They do not refer to the two files. What either file does not record
 * is not compared, so read both with ZTI_READ_VTABLES for vtables. A shallow file is refused.
 * The libraries that a dylib re-exports are looked for on the disk, and read.
 */
zti_changes *zti_diff(const zti_file *before, const zti_file *after, zti_error *error);
zti_changes *zti_diff_with(const zti_file *before, const zti_file *after,
                           const zti_diff_options *options, zti_error *error);
void zti_changes_free(zti_changes *changes);

#ifdef __cplusplus
}
#endif

#endif

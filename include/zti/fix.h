/* Finding the type_info that a link lacks. */
#ifndef ZTI_FIX_H
#define ZTI_FIX_H

#include <zti/audit.h>
#include <zti/emit.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct zti_fix_options {
    zti_link link; /* with no inputs or selection: all that the compiler may expect */
    zti_target_options target;
    zti_selection selection; /* needed too: these types, or what compilers expect of this set */
    /*
     * Where the result will go. What an earlier output there holds is kept while the runtime lacks
     * it. Any other file that is read, or is not empty, is refused with ZTI_BAD_OUTPUT.
     */
    const char *output;
    ZTI_RESERVED(6);
} zti_fix_options;

/* What to pass to zti_emit, and what that will not mend. */
typedef struct zti_gap {
    const zti_target *target;
    const char *types;        /* for zti_selection */
    zti_strings spellings;    /* the same types, for people */
    const char *runtime;      /* the file they are absent from, or NULL if a log alone decided */
    const char *caveat;       /* something that the user should know, or NULL */
    const char *link_command; /* how to link the output, with "..." for the user's own files */
    /* If the runtime compares addresses: makes the one shared copy that libraries must use. */
    const char *share_command;
    const zti_report *report;
    size_t kept; /* how many of the types are there only because the earlier output had them */
} zti_gap;

/* Finds the fundamental types that the link needs and its runtime lacks. It writes nothing. */
zti_gap *zti_find_gap(const zti_fix_options *options, zti_error *error);
void zti_gap_free(zti_gap *gap);

#ifdef __cplusplus
}
#endif

#endif

/* Findings, as verify, audit and fix report them. */
#ifndef ZTI_REPORT_H
#define ZTI_REPORT_H

#include <zti/base.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum zti_severity { ZTI_NOTE, ZTI_WARNING, ZTI_ERROR } zti_severity;

const char *zti_severity_name(zti_severity severity);

/* `expected`, `found`, `cure` and `command` may be NULL. */
typedef struct zti_finding {
    const char *code; /* "missing", "flags", "split-identity", ... */
    zti_severity severity;
    bool allowed; /* made a note by the policy */
    const char *file;
    const char *symbol; /* "" for a finding about a whole file, as are the next two */
    const char *type;   /* in C++ spelling */
    const char *family; /* X, where the type is X, X* or X const*; else the type */
    const char *message;
    const char *expected, *found;
    const char *cure;    /* advice */
    const char *command; /* a shell command that the advice refers to */
    const char *kind;    /* of the type's symbol: "typeinfo", "vtable" or "VTT"; or "" */
    const char *arch;    /* the slice that it is about, where several were judged; else NULL */
    ZTI_RESERVED(4);
} zti_finding;

typedef struct zti_report {
    const zti_finding *findings;
    size_t finding_count;
    size_t errors, warnings, notes;
    zti_strings failures; /* inputs that could not be judged, each with the reason */
    /* From zti_verify. */
    const char *file;
    const char *triple;
    const char *assumption; /* what had to be guessed about the target, or NULL */
    const char *command;    /* writes an object that mends the errors, or NULL */
    bool names_only;
    size_t required, present; /* symbols of the set */
    /* From zti_audit. */
    size_t module_count;
} zti_report;

void zti_report_free(zti_report *report);

typedef struct zti_policy {
    bool strict;       /* warnings are errors */
    zti_strings allow; /* codes, types and symbols whose findings are notes */
    ZTI_RESERVED(4);
} zti_policy;

#ifdef __cplusplus
}
#endif

#endif

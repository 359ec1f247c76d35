/* Verifying a runtime. */
#ifndef ZTI_VERIFY_H
#define ZTI_VERIFY_H

#include <zti/emit.h>
#include <zti/report.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct zti_verify_options {
    zti_target_options target;
    zti_selection selection; /* the "abi" set by default */
    bool exact;              /* a fundamental type outside the set is an error */
    zti_strings with;        /* support objects, linked ahead of the file */
    const char *cxx;         /* with a NULL path: judge the runtime that this compiler links */
    zti_policy policy;
    unsigned read_flags; /* ZTI_READ_MAPPED, or 0 */
    ZTI_RESERVED(6);
} zti_verify_options;

/* Judges the runtime, or the list of its symbols, at `path`. Its faults are findings. */
zti_report *zti_verify(const char *path, const zti_verify_options *options, zti_error *error);

#ifdef __cplusplus
}
#endif

#endif

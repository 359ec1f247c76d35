/* Explaining a link or a process. */
#ifndef ZTI_AUDIT_H
#define ZTI_AUDIT_H

#include <zti/report.h>

#ifdef __cplusplus
extern "C" {
#endif

/*
 * What a link, or a process, is made of. Without `runtimes`, objects are judged against the
 * runtime of `cxx`, and linked files against their own dependencies. Asking that compiler is the
 * only time the library starts a process.
 */
typedef struct zti_link {
    zti_strings inputs;       /* objects, archives, linked files and linker logs */
    zti_strings runtimes;     /* files that stand for the C++ runtime */
    const char *cxx;          /* a compiler and its flags; by default $CXX, else "c++" */
    zti_strings plugins;      /* libraries opened with RTLD_LOCAL */
    const char *sysroot;      /* the root of a foreign target's files */
    const char *library_path; /* as LD_LIBRARY_PATH */
    unsigned read_flags;
    ZTI_RESERVED(12);
} zti_link;

zti_report *zti_audit(const zti_link *link, const zti_policy *policy, zti_error *error);

#ifdef __cplusplus
}
#endif

#endif

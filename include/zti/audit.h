/* Explaining a link or a process. */
#ifndef ZTI_AUDIT_H
#define ZTI_AUDIT_H

#include <zti/file.h>
#include <zti/report.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum zti_stage { ZTI_LISTING, ZTI_READING, ZTI_JUDGING } zti_stage;

/* A job is about to take up `file`, after `done` others. A stage may be gone through again. */
typedef struct zti_progress {
    zti_stage stage;
    const char *file;
    size_t done, total; /* the total is 0 while a folder is listed */
} zti_progress;

/*
 * What a link, or a process, is made of. Without `runtimes`, objects are judged against the
 * runtime of `cxx`, and linked files against their own dependencies. That compiler is the only
 * process that these jobs start.
 */
typedef struct zti_link {
    zti_strings inputs;       /* objects, archives, linked files and linker logs */
    zti_strings runtimes;     /* files that stand for the C++ runtime */
    const char *cxx;          /* a compiler and its flags; by default $CXX, else "c++" */
    zti_strings plugins;      /* libraries, or folders of them, in the order that they are opened */
    const char *sysroot;      /* the root of a foreign target's files */
    const char *library_path; /* as LD_LIBRARY_PATH */
    unsigned read_flags;      /* ZTI_READ_MAPPED, or 0 */
    const bool *plugin_is_global; /* for each of `plugins`; if NULL, all are opened RTLD_LOCAL */
    zti_strings preloads;         /* as LD_PRELOAD */
    void (*progress)(void *context, const zti_progress *progress); /* or NULL */
    void *progress_context;
    const char *arch; /* the slice to take of universal files; by default each in turn */
    ZTI_RESERVED(12);
} zti_link;

/* Names the Apple architectures that all the files share, and gives how many; 0 with `arch`. */
size_t zti_link_archs(const zti_link *link, const char *archs[ZTI_MOST_ARCHS]);

/* Explains the undefined RTTI of a link, and the split types and second runtimes of a process. */
zti_report *zti_audit(const zti_link *link, const zti_policy *policy, zti_error *error);

#ifdef __cplusplus
}
#endif

#endif

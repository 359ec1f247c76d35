/* Running a link, and mending it. */
#ifndef ZTI_LAUNCH_H
#define ZTI_LAUNCH_H

#include <zti/report.h>

#include <signal.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct zti_launch_options {
    zti_strings command; /* a compiler and its arguments */
    bool no_mend;        /* only explain */
    const char *types;   /* as in zti_selection: added if the runtime lacks them, needed or not */
    /* A folder for one shared library with what the runtime lacks. The output is linked to it. */
    const char *share;
    bool support_only; /* do not link: write what would be added, as the command's output */
    /* Once a signal handler stores its signal here, the compiler is sent it, and the job ends. */
    const volatile sig_atomic_t *signal;
    unsigned read_flags; /* ZTI_READ_MAPPED, or 0 */
    ZTI_RESERVED(8);
} zti_launch_options;

typedef struct zti_bytes {
    const char *data;
    size_t size;
} zti_bytes;

/* How the command ended. If the link was mended, this describes the mended run. */
typedef struct zti_launch {
    int exit_code; /* as a shell reports it */
    int signal;    /* that ended the compiler, or 0 */
    /* What it printed. If the caller's two streams are one file, all of it is in `messages`. */
    zti_bytes output, messages;
    const char *file;   /* the output of the link */
    zti_strings mended; /* the types that it turned out to lack, and was given */
    const char *caveat; /* something that the user should know of those, or NULL */
    const zti_report *report;
} zti_launch;

/* False if the command plainly links nothing, and may as well be run directly. */
bool zti_command_links(zti_strings command);

/* A command that fails, or cannot be started, is not a failure of this call. */
zti_launch *zti_launch_link(const zti_launch_options *options, zti_error *error);
void zti_launch_free(zti_launch *launch);

#ifdef __cplusplus
}
#endif

#endif

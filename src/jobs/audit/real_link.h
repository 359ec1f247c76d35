/* Explaining a link that has been run, from what the linker itself opened, took and said. */
#ifndef ZTI_JOBS_AUDIT_REAL_LINK_H
#define ZTI_JOBS_AUDIT_REAL_LINK_H

#include "jobs/report.h"

struct real_link {
    zti_strings files;    /* in the order of the link line, with repeats; some may be unreadable */
    zti_strings runtimes; /* the C++ runtime among them */
    zti_strings taken;    /* "libx.a(m.o)", or a thin archive's member; empty if it is not known */
    const char *log;      /* a file of the linker's messages, which say what is undefined */
    zti_strings directories;      /* the user's own -L folders */
    const char *sysroot, *triple; /* either may be NULL */
    unsigned read_flags;
    bool mending; /* say nothing of fundamental types that a support object would cure */
};

/* Reports each type_info, vtable and VTT that the log calls undefined, and nothing else. */
bool explain_real_link(const struct real_link *link, struct report *report, zti_error *error);

/*
 * For a library that linked: warns of each class that it leaves undefined, though a library in
 * `directories` has it. `link->log` is not used.
 */
bool explain_forgotten_libraries(const struct real_link *link, const char *output,
                                 struct report *report, zti_error *error);

#endif

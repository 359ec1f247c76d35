/* What a linker, or a loader, said was undefined. */
#ifndef ZTI_TEXT_LOG_H
#define ZTI_TEXT_LOG_H

#include "text/mention.h"

struct log_facts {
    const char *triple;  /* that the linker's own name begins with, or NULL */
    const char *format;  /* as formats are named; NULL if it is ELF, or nothing shows it */
    const char *arch;    /* that Apple's linker says it was linking for, or NULL */
    const char *failure; /* the first line that shows a failure of any kind, or NULL */
    zti_strings members; /* the undefined member functions, mangled or not, as it gives them */
    bool failed;
    bool is_empty;
    bool warned;
    bool mentions;      /* it names some type_info or vtable, undefined or not */
    bool unclear;       /* a sentence does, and nothing shows to what end */
    bool other_errors;  /* it complains of other symbols too */
    bool from_loader;   /* as far as its words show */
    bool lacks_version; /* the loader missed a version of the runtime */
    bool truncated;     /* the linker stopped listing errors */
    bool lacks_runtime; /* what every C++ runtime defines is undefined */
};

/*
 * Adds an undefined record for each need. Where a spelling cannot be mangled, it is the `name`; the
 * symbol is then "" for a type_info, and the bare prefix for a vtable or a VTT.
 */
bool log_read(struct arena *arena, struct span text, record_vec *records, record_vec *vtables,
              struct log_facts *facts, zti_error *error);

/* Whether a line of what should be a list is a linker's complaint of this mention. */
bool is_log_line(struct span line, size_t limit, const struct mention *mention);

#endif

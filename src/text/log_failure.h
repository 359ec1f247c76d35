/* What the lines of a log show: whether anything failed, in which linker, and for what else. */
#ifndef ZTI_TEXT_LOG_FAILURE_H
#define ZTI_TEXT_LOG_FAILURE_H

#include "base/arena.h"
#include "base/span.h"

enum { LONGEST_QUOTATION = 300 }; /* of a log, in a message */

struct log_facts {
    const char *triple;  /* that the linker's own name begins with, or NULL */
    const char *format;  /* as formats are named; NULL if it is ELF, or nothing shows it */
    const char *arch;    /* that Apple's linker says it was linking for, or NULL */
    const char *failure; /* the first line that shows a failure of any kind, or NULL */
    const char *unknown; /* if none does: one that may, in words that are not known; or NULL */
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

/* For plain text. Fills in all the facts but those that its type_info and vtables decide. */
void find_failure(struct arena *arena, struct span text, struct log_facts *facts);

/* The first line that is noted is the one to be quoted. */
void note_log_failure(struct arena *arena, struct span line, struct log_facts *facts);

#endif

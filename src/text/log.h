/* What a linker, or the loader, said was undefined. */
#ifndef ZTI_TEXT_LOG_H
#define ZTI_TEXT_LOG_H

#include "text/text.h"

struct log_facts {
    const char *triple; /* that the linker's own name begins with, or NULL */
    bool is_apples;
    bool has_errors;    /* of any kind */
    bool lacks_version; /* the loader missed a version of the runtime */
    bool complains;     /* of any undefined symbol, or in any other way */
    bool unclear;       /* a message names a type_info, in words that are not known */
    bool truncated;     /* the linker stopped listing errors */
    bool lacks_runtime; /* what every C++ runtime defines is undefined */
};

/* Adds an undefined record for each need. One that cannot be mangled has symbol "" and a name. */
bool log_read(struct arena *arena, struct span text, record_vec *records, struct log_facts *facts,
              zti_error *error);

#endif

/* The shared libraries that a link's output will load, other than the system's own. */
#ifndef ZTI_JOBS_LINK_LIBRARIES_H
#define ZTI_JOBS_LINK_LIBRARIES_H

#include "base/names.h"
#include "decode/module.h"
#include "toolchain/linker_line.h"

struct libraries {
    struct arena *arena;
    const struct linker_line *line;
    struct names paths; /* the line's own first; each stays in its place as more are added */
};

bool libraries_add_own(struct libraries *libraries, zti_error *error);

/* Adds what `module` needs, where the line's folders or a run path hold it. */
bool libraries_add_needed(struct libraries *libraries, const struct module *module,
                          const struct module *output, zti_error *error);

#endif

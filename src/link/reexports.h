/* The libraries whose exports count as a library's own, as its loader would find them. */
#ifndef ZTI_LINK_REEXPORTS_H
#define ZTI_LINK_REEXPORTS_H

#include "base/names.h"
#include "input/file.h"
#include "link/loaded_module.h"

struct reexport {
    const char *name;
    zti_file *file;              /* NULL if it was not found, or could not be read */
    struct loaded_module loaded; /* only its module and its parent */
};

struct reexports {
    VEC(struct reexport *) all; /* breadth first, and each name once */
    struct names names;
    struct arena arena;
};

/* `read_flags` are the public ones. `sysroot` may be NULL. False if memory ran out. */
bool reexports_read(struct reexports *reexports, const struct module *library, unsigned read_flags,
                    const char *sysroot);

/* The name of the first that has no file, or NULL. */
const char *first_unread(const struct reexports *reexports);

void reexports_free(struct reexports *reexports);

#endif

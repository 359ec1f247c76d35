/* Finding a DT_NEEDED library as glibc's loader would, without running anything. */
#ifndef ZTI_LINK_LOADER_H
#define ZTI_LINK_LOADER_H

#include "input/file.h"

struct loader {
    struct search search;
    const char *library_path;
    const char *interpreter;
    /* For a linker's view, not a process's: also beside the module, and in Debian's cross tree. */
    bool generous;
    size_t attempts; /* directories tried, of which there is a limit */
};

/* A module, and the one that caused it to be loaded. */
struct lineage {
    const struct module *module;
    const struct lineage *parent;
};

enum { MOST_LOADER_ATTEMPTS = 1 << 17 };

/* The path of the library that `requester` needs by `name`, or NULL. */
const char *loader_find(struct arena *arena, struct loader *loader, const struct lineage *requester,
                        const char *name);

/* The dependency of one of the file's modules that defines fundamental type_info, or NULL. */
const char *find_providing_dependency(struct arena *arena, const zti_file *file,
                                      const char *sysroot, unsigned read_flags);

#endif

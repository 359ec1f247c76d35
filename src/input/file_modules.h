/* An input, flattened to its modules: an archive's members, or what a linker script names. */
#ifndef ZTI_INPUT_FILE_MODULES_H
#define ZTI_INPUT_FILE_MODULES_H

#include "base/source.h"
#include "input/read_image.h"

struct zti_file {
    const char *path;
    struct stat status;
    struct read_options options;
    VEC(struct module) modules;
    VEC(struct source) sources; /* with READ_KEEP_OPEN */
    struct arena arena;
};

/* The target of the module that tells most about it; NULL if all are text. */
const zti_target *file_target(const zti_file *file);

#endif

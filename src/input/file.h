/* An input, flattened to its modules: an archive's members, or what a linker script names. */
#ifndef ZTI_INPUT_FILE_H
#define ZTI_INPUT_FILE_H

#include "base/source.h"
#include "input/read_image.h"
#include "input/search.h"

struct zti_file {
    const char *path;
    struct stat status;
    struct read_options options;
    VEC(struct module) modules;
    VEC(struct source) sources; /* with READ_KEEP_OPEN */
    struct arena arena;
};

/* `search` says where a script's libraries are, and may be NULL. */
zti_file *file_read(const char *path, struct read_options options, const struct search *search,
                    zti_error *error);

/* As file_read, for bytes already in memory. `path` is for messages, and to find neighbours. */
zti_file *file_read_bytes(const char *path, struct span bytes, struct read_options options,
                          zti_error *error);

/* Whether reading `path` would open `sought`, as far as it can be followed. */
bool file_leads_to(const char *path, const struct stat *sought, bool *leads, zti_error *error);

/* The target of the module that tells most about it; NULL if all are text. */
const zti_target *file_target(const zti_file *file);

#endif

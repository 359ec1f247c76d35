/* Reading an input, down through its slices, archives and linker scripts to the modules. */
#ifndef ZTI_INPUT_FILE_H
#define ZTI_INPUT_FILE_H

#include "input/file_modules.h"
#include "input/search.h"

/* `search` says where a script's libraries are, and may be NULL. */
zti_file *file_read(const char *path, struct read_options options, const struct search *search,
                    zti_error *error);

/* As file_read, for bytes already in memory. `path` is for messages, and to find neighbours. */
zti_file *file_read_bytes(const char *path, struct span bytes, struct read_options options,
                          zti_error *error);

/* Whether reading `path` would open `sought`, as far as it can be followed. */
bool file_leads_to(const char *path, const struct stat *sought, bool *leads, zti_error *error);

#endif

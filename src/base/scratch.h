/* A private temporary folder. It is made on first use; zeroed, there is none. */
#ifndef ZTI_BASE_SCRATCH_H
#define ZTI_BASE_SCRATCH_H

#include "base/arena.h"
#include "base/span.h"

struct scratch {
    const char *folder;
};

/* The path for a file called `name`, or NULL. */
const char *scratch_path(struct scratch *scratch, struct arena *arena, const char *name,
                         zti_error *error);

/* As scratch_path, for a file that now holds `bytes`. */
const char *scratch_write(struct scratch *scratch, struct arena *arena, const char *name,
                          struct span bytes, zti_error *error);

/* Removes the folder and all in it. */
void scratch_remove(struct scratch *scratch);

#endif

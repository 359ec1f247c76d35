/* The parts of a file that serves several architectures, such as Apple's universal files. */
#ifndef ZTI_FORMAT_SLICES_H
#define ZTI_FORMAT_SLICES_H

#include "base/error.h"
#include "base/span.h"

enum { MOST_SLICES = ZTI_MOST_ARCHS };

struct slice {
    const char *arch; /* a constant, as -arch spells it */
    struct span bytes;
};

struct slices {
    struct slice items[MOST_SLICES];
    size_t count;
};

/* NULL if there is none. */
const struct slice *slice_named(const struct slices *slices, const char *arch);

/* Adds one without bytes, unless `arch` is NULL or there already. */
void add_slice(struct slices *slices, const char *arch);

/* The slice that a process of `arch` would use, or NULL. */
const struct slice *slice_for(const struct slices *slices, const char *arch);

/* Fails, and says what there is instead. */
bool no_slice_for(const struct slices *slices, const char *arch, zti_error *error);

#endif

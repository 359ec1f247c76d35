/* Advice about linking, in each platform's own terms. That about loading is in link/loaders. */
#ifndef ZTI_JOBS_AUDIT_CURES_H
#define ZTI_JOBS_AUDIT_CURES_H

#include "link/link_map.h"

struct link_cures {
    unsigned systems;
    const char *format; /* as a log names it */
    const char *link_runtime;
    const char *see_import; /* for a type that its user declares hidden */
    const char *group;      /* lets archives need each other; NULL where order does not matter */
    const char *support;    /* the file that `zti emit` is to write */
};

/* By the target, or else by the format of a log. */
const struct link_cures *link_cures_for(const struct link_map *map);

#endif

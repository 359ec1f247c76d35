/* The type_info, vtables and VTTs that a link or a process leaves undefined, each once. */
#ifndef ZTI_LINK_NEEDS_H
#define ZTI_LINK_NEEDS_H

#include "link/resolve.h"

struct need {
    /* In the module that tells most. The symbol is "" if a log's spelling is all that there is. */
    struct occurrence at;
    char letter;      /* after _ZT */
    const char *type; /* as it is spelled */
    /* A log that calls it undefined. That is the linker's word, whatever the files here define. */
    const struct loaded_module *log;
    const struct loaded_module *last_user; /* of those that the link takes, or NULL */
    bool is_hidden; /* the log says that the link has it, and hides it from a shared library */
};

typedef VEC(struct need) need_vec;

/* With `only_told`, those that a log names, and no others. */
bool find_needs(struct link_map *map, bool only_told, need_vec *needs, zti_error *error);

struct need need_at(struct link_map *map, const struct occurrence *at);

/* Visits what a module needs, met or not, until `visit` gives false. */
bool each_need_of(const struct loaded_module *loaded,
                  bool (*visit)(void *context, const struct occurrence *at), void *context);

/* The code of X, if the need is for X, X* or X const*; else NULL. */
const char *needed_code(const struct need *need);

/* Whether the type is fundamental, or the standard library's. */
bool is_runtimes_job(const struct need *need);

static inline const char *need_symbol(const struct need *need)
{
    return need->at.record->symbol;
}

/* Whether no file here is known to need it. */
static inline bool is_only_in_log(const struct need *need)
{
    return need->log && need->at.loaded == need->log;
}

#endif

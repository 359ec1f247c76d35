/* A set of strings, numbered in order of arrival. It does not copy them. Zeroed, it is empty. */
#ifndef ZTI_BASE_NAMES_H
#define ZTI_BASE_NAMES_H

#include "base/index.h"
#include "base/vec.h"

constexpr size_t NOT_FOUND = SIZE_MAX;

struct names {
    string_vec list;
    struct index index;
};

/* The number of `name`, or NOT_FOUND. */
size_t names_find(const struct names *names, const char *name);

/* The number of `name`, which is added if new. NOT_FOUND if memory ran out. */
size_t names_add(struct names *names, const char *name);

bool names_reserve(struct names *names, size_t total);
void names_free(struct names *names);

static inline bool names_has(const struct names *names, const char *name)
{
    return names_find(names, name) != NOT_FOUND;
}

#endif

/*
 * Memory that is released all at once. A zeroed arena is empty.
 *
 * When memory runs out, `failed` stays set and the string functions return "". Code that builds
 * messages can therefore run straight through, and check once before it hands out a result.
 */
#ifndef ZTI_BASE_ARENA_H
#define ZTI_BASE_ARENA_H

#include "base/error.h"

#include <string.h>

struct arena {
    struct arena_block *blocks;
    char *next;
    size_t left, block_size;
    bool failed;
};

/* Uninitialised memory for `count` items, or NULL. */
void *arena_array(struct arena *arena, size_t count, size_t item_size);

/* A copy of an array, or NULL. */
void *arena_duplicate(struct arena *arena, const void *items, size_t count, size_t item_size);

const char *arena_copy(struct arena *arena, const char *text);
const char *arena_copy_n(struct arena *arena, const char *text, size_t length);

PRINTF_LIKE(2) const char *arena_format(struct arena *arena, const char *format, ...);

/* Copies and frees a string from malloc, where NULL means that the allocation failed. */
const char *arena_adopt(struct arena *arena, char *text);

bool arena_ok(const struct arena *arena, zti_error *error);
void arena_free(struct arena *arena);

/* Frees an arena for passing needs. If it failed, so has the one that it served. */
void arena_free_scratch(struct arena *scratch, struct arena *served);

/* Inline, because `prefix` is nearly always a constant. */
static inline const char *arena_join(struct arena *arena, const char *prefix, const char *text,
                                     size_t length)
{
    const size_t prefix_length = strlen(prefix);
    char *copy = arena_array(arena, prefix_length + length + 1, 1);
    if (!copy)
        return "";
    memcpy(copy, prefix, prefix_length + 1);
    memcpy(copy + prefix_length, text, length);
    copy[prefix_length + length] = '\0';
    return copy;
}

#endif

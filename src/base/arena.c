#include "base/arena.h"

#include <stdarg.h>
#include <stdckdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_BLOCK = 4 << 10, LARGEST_BLOCK = 64 << 10, ALIGNMENT = sizeof(uint64_t) };

struct arena_block {
    struct arena_block *previous;
    uint64_t data[];
};

static bool add_block(struct arena *arena, size_t needed)
{
    if (arena->block_size < LARGEST_BLOCK)
        arena->block_size = arena->block_size ? arena->block_size * 2 : FIRST_BLOCK;
    const size_t size = needed > arena->block_size ? needed : arena->block_size;
    struct arena_block *block = malloc(sizeof *block + size);
    if (!block)
        return false;
    block->previous = arena->blocks;
    arena->blocks = block;
    arena->next = (char *)block->data;
    arena->left = size;
    return true;
}

void *arena_array(struct arena *arena, size_t count, size_t item_size)
{
    size_t size = 0;
    const bool fits = !ckd_mul(&size, count, item_size) && size < SIZE_MAX / 2;
    size = (size + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
    if (!fits || ((size > arena->left || !arena->blocks) && !add_block(arena, size))) {
        arena->failed = true;
        return nullptr;
    }
    void *memory = arena->next;
    arena->next += size;
    arena->left -= size;
    return memory;
}

void *arena_duplicate(struct arena *arena, const void *items, size_t count, size_t item_size)
{
    void *copy = arena_array(arena, count, item_size);
    return copy && count ? memcpy(copy, items, count * item_size) : copy;
}

const char *arena_copy_n(struct arena *arena, const char *text, size_t length)
{
    return arena_join(arena, "", text, length);
}

const char *arena_copy(struct arena *arena, const char *text)
{
    return arena_copy_n(arena, text, strlen(text));
}

const char *arena_adopt(struct arena *arena, char *text)
{
    if (!text) {
        arena->failed = true;
        return "";
    }
    const char *copy = arena_copy(arena, text);
    free(text);
    return copy;
}

const char *arena_format(struct arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = nullptr;
    const int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return arena_adopt(arena, length < 0 ? nullptr : text);
}

bool arena_ok(const struct arena *arena, zti_error *error)
{
    return !arena->failed || no_memory(error);
}

void arena_free(struct arena *arena)
{
    while (arena->blocks) {
        struct arena_block *block = arena->blocks;
        arena->blocks = block->previous;
        free(block);
    }
    *arena = (struct arena){};
}

void arena_free_scratch(struct arena *scratch, struct arena *served)
{
    served->failed |= scratch->failed;
    arena_free(scratch);
}

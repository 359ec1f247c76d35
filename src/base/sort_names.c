/* Mangled names share long prefixes, so they are compared eight bytes at a time. */
#include "base/sort.h"

#include <stdlib.h>
#include <string.h>

enum { STEP = sizeof(uint64_t), DEEPEST = 4096 };

static uint64_t key_at(const char *text)
{
    uint64_t key = 0;
    for (unsigned i = 0; i < STEP && text[i]; i++)
        key |= (uint64_t)(unsigned char)text[i] << 8 * (STEP - 1 - i);
    return key;
}

static size_t run_length(const struct keyed *items, size_t count)
{
    size_t length = 1;
    while (length < count && items[length].key == items[0].key)
        length++;
    return length;
}

/* Each key holds the address of a name. */
static int compare_names(const void *left, const void *right)
{
    const struct keyed *a = left;
    const struct keyed *b = right;
    const char *names[2];
    memcpy(&names[0], &a->key, sizeof *names);
    memcpy(&names[1], &b->key, sizeof *names);
    const int order = strcmp(names[0], names[1]);
    return order ? order : (a->index > b->index) - (a->index < b->index);
}

static void sort_whole_names(const char *const *names, struct keyed *items, size_t count)
{
    for (size_t i = 0; i < count; i++)
        memcpy(&items[i].key, &names[items[i].index], sizeof(const char *));
    qsort(items, count, sizeof *items, compare_names);
}

/* The names agree in their first `depth` bytes. Equal ones keep their order. */
static void sort_from(const char *const *names, struct keyed *items, size_t count, size_t depth)
{
    for (size_t i = 0; i < count; i++)
        items[i].key = key_at(names[items[i].index] + depth);
    sort_keyed(items, count);
    for (size_t i = 0, length = 0; i < count; i += length) {
        length = run_length(items + i, count - i);
        const bool names_go_on = items[i].key & 0xff;
        if (length > 2 && names_go_on && depth < DEEPEST)
            sort_from(names, items + i, length, depth + STEP);
        else if (length > 1)
            sort_whole_names(names, items + i, length);
    }
}

void sort_names(const char *const *names, struct keyed *items, size_t count)
{
    sort_keyed(items, count);
    for (size_t i = 0, length = 0; i < count; i += length) {
        length = run_length(items + i, count - i);
        sort_from(names, items + i, length, 0);
    }
}

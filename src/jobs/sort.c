/* nm's two orders. Names share long prefixes, so they are compared eight bytes at a time. */
#include "base/sort.h"
#include "abi/layout.h"
#include "base/vec.h"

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

static void sort_whole_names(const zti_typeinfo **records, struct keyed *items, size_t count)
{
    for (size_t i = 0; i < count; i++)
        memcpy(&items[i].key, &records[items[i].index]->symbol, sizeof(const char *));
    qsort(items, count, sizeof *items, compare_names);
}

/* The names agree in their first `depth` bytes. Equal ones keep their order. */
static void sort_by_name(const zti_typeinfo **records, struct keyed *items, size_t count,
                         size_t depth)
{
    for (size_t i = 0; i < count; i++)
        items[i].key = key_at(records[items[i].index]->symbol + depth);
    sort_keyed(items, count);
    for (size_t i = 0, length = 0; i < count; i += length) {
        length = run_length(items + i, count - i);
        const bool names_go_on = items[i].key & 0xff;
        if (length > 2 && names_go_on && depth < DEEPEST)
            sort_by_name(records, items + i, length, depth + STEP);
        else if (length > 1)
            sort_whole_names(records, items + i, length);
    }
}

bool zti_sort(const zti_typeinfo **records, size_t count, bool by_address, zti_error *error)
{
    struct keyed *items = resize_array(nullptr, count + 1, sizeof *items);
    if (!items)
        return no_memory(error);
    for (size_t i = 0; i < count; i++) {
        const bool has_address = by_address && (records[i]->traits & ZTI_DEFINED);
        items[i] = (struct keyed){has_address ? records[i]->address + 1 : 0, i};
    }
    sort_keyed(items, count);
    for (size_t i = 0, length = 0; i < count; i += length) {
        length = run_length(items + i, count - i);
        sort_by_name(records, items + i, length, 0);
    }
    /* The keys have done their work, so they can hold the records on their way to their places. */
    for (size_t i = 0; i < count; i++)
        memcpy(&items[i].key, &records[items[i].index], sizeof(const zti_typeinfo *));
    for (size_t i = 0; i < count; i++)
        memcpy(&records[i], &items[i].key, sizeof(const zti_typeinfo *));
    free(items);
    return true;
}

#include "base/vec.h"

#include <stdint.h>

void *resize_array(void *items, size_t count, size_t item_size)
{
    return count && count <= SIZE_MAX / item_size ? realloc(items, count * item_size) : nullptr;
}

void *vec_grow(void *items, size_t *capacity, size_t total, size_t item_size)
{
    size_t wanted = *capacity ? *capacity * 2 : 8;
    if (wanted < total)
        wanted = total;
    void *grown = resize_array(items, wanted, item_size);
    if (!grown)
        return items;
    *capacity = wanted;
    return grown;
}

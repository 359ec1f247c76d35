#include "base/vec.h"

void *vec_grow(void *items, size_t *capacity, size_t total, size_t item_size)
{
    size_t wanted = *capacity ? *capacity * 2 : 8;
    if (wanted < total)
        wanted = total;
    void *grown = reallocarray(items, wanted, item_size);
    if (!grown)
        return items;
    *capacity = wanted;
    return grown;
}

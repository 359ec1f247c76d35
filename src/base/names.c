#include "base/names.h"

#include <string.h>

static size_t find_hashed(const struct names *names, const char *name, uint32_t hash)
{
    struct probe probe = index_probe(hash);
    for (uint32_t i = 0; index_next(&names->index, &probe, &i);)
        if (strcmp(names->list.items[i], name) == 0)
            return i;
    return NOT_FOUND;
}

size_t names_find(const struct names *names, const char *name)
{
    return find_hashed(names, name, hash_text(name));
}

size_t names_add(struct names *names, const char *name)
{
    const uint32_t hash = hash_text(name);
    const size_t known = find_hashed(names, name, hash);
    if (known != NOT_FOUND)
        return known;
    const size_t number = names->list.count;
    if (!names_reserve(names, number + 1) || !index_add(&names->index, hash, number))
        return NOT_FOUND;
    names->list.items[names->list.count++] = name;
    return number;
}

bool names_reserve(struct names *names, size_t total)
{
    return VEC_RESERVE(&names->list, total) && index_reserve(&names->index, total);
}

void names_free(struct names *names)
{
    free(names->list.items);
    free(names->index.slots);
    *names = (struct names){};
}

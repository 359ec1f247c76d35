#include "base/index.h"

#include <stdlib.h>
#include <string.h>

static void place(struct index *index, struct slot slot)
{
    size_t at = slot.hash;
    while (index->slots[at & (index->capacity - 1)].position)
        at++;
    index->slots[at & (index->capacity - 1)] = slot;
}

bool index_reserve(struct index *index, size_t total)
{
    if (total <= index->capacity / 8 * 7)
        return true;
    if (total > INT32_MAX / 2)
        return false;
    struct index grown = {.count = index->count, .capacity = 16};
    while (total > grown.capacity / 8 * 7)
        grown.capacity *= 2;
    grown.slots = calloc(grown.capacity, sizeof *grown.slots);
    if (!grown.slots)
        return false;
    for (size_t i = 0; i < index->capacity; i++)
        if (index->slots[i].position)
            place(&grown, index->slots[i]);
    free(index->slots);
    *index = grown;
    return true;
}

bool index_add(struct index *index, uint32_t hash, size_t position)
{
    if (position >= UINT32_MAX || !index_reserve(index, index->count + 1))
        return false;
    place(index, (struct slot){hash, (uint32_t)position + 1});
    index->count++;
    return true;
}

uint32_t hash_text(const char *text)
{
    size_t left = strlen(text);
    uint64_t hash = left;
    uint64_t word = 0;
    for (; left >= sizeof word; left -= sizeof word, text += sizeof word) {
        memcpy(&word, text, sizeof word);
        hash = hash_mix(hash ^ word);
    }
    word = 0;
    memcpy(&word, text, left);
    return hash_number(hash ^ word);
}

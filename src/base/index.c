#include "base/index.h"

#include "base/vec.h"

#include <string.h>

static void place(struct index *index, struct slot slot)
{
    size_t at = slot.hash;
    while (index->slots[at & (index->capacity - 1)].position)
        at++;
    index->slots[at & (index->capacity - 1)] = slot;
}

static size_t room_in(size_t capacity)
{
    return capacity / 8 * 7;
}

static size_t capacity_for(size_t total)
{
    size_t capacity = total ? 16 : 0;
    while (total > room_in(capacity))
        capacity *= 2;
    return capacity;
}

bool index_allocate(struct index *index, size_t total)
{
    *index = (struct index){};
    if (total && total <= INT32_MAX / 2)
        index->slots = resize_array(nullptr, capacity_for(total), sizeof *index->slots);
    return index->slots || !total;
}

/* Not calloc: probes read before they write, which would fault each fresh page twice. */
void index_clear(struct index *index, size_t total)
{
    *index = (struct index){index->slots, 0, capacity_for(total)};
    if (total)
        memset(index->slots, 0, index->capacity * sizeof *index->slots);
}

bool index_reserve(struct index *index, size_t total)
{
    struct index grown;
    if (total <= room_in(index->capacity))
        return true;
    if (!index_allocate(&grown, total))
        return false;
    index_clear(&grown, total);
    for (size_t i = 0; i < index->capacity; i++)
        if (index->slots[i].position)
            place(&grown, index->slots[i]);
    grown.count = index->count;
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
    const size_t length = strlen(text);
    uint64_t hash = length;
    uint64_t word = 0;
    for (size_t i = 0; i + sizeof word < length; i += sizeof word) {
        memcpy(&word, text + i, sizeof word);
        hash = hash_mix(hash ^ word);
    }
    /* The last word may overlap the one before, which spares a copy of unknown length. */
    if (length >= sizeof word)
        memcpy(&word, text + length - sizeof word, sizeof word);
    else
        memcpy(&word, text, length);
    return hash_number(hash ^ word);
}

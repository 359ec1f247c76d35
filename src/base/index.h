/*
 * A hash index over an array that the caller keeps. It stores positions, not keys, so the caller
 * confirms each candidate:
 *
 *     struct probe probe = index_probe(hash);
 *     for (uint32_t i; index_next(&index, &probe, &i);)
 *         if (items[i].key == key) ...
 *
 * A zeroed index is empty; free(index.slots) releases it.
 */
#ifndef ZTI_BASE_INDEX_H
#define ZTI_BASE_INDEX_H

#include <stddef.h>
#include <stdint.h>

struct slot {
    uint32_t hash;
    uint32_t position; /* plus one; 0 marks a free slot */
};

struct index {
    struct slot *slots;
    size_t count, capacity;
};

struct probe {
    uint32_t hash;
    size_t at;
};

bool index_reserve(struct index *index, size_t total);

/* For an index that may never be used: its memory stays untouched until index_clear(). */
bool index_allocate(struct index *index, size_t total);
void index_clear(struct index *index, size_t total); /* at most what was allocated for */

bool index_add(struct index *index, uint32_t hash, size_t position);

uint32_t hash_text(const char *text);

static inline uint64_t hash_mix(uint64_t value)
{
    /* Salted with an address that moves from run to run, so no file can be made to collide. */
    value = (value ^ (uintptr_t)&index_add) * UINT64_C(0x9e3779b97f4a7c15);
    return (value ^ value >> 32) * UINT64_C(0xd6e8feb86659fd93);
}

static inline uint32_t hash_number(uint64_t number)
{
    return (uint32_t)(hash_mix(number) >> 32);
}

static inline struct probe index_probe(uint32_t hash)
{
    return (struct probe){hash, hash};
}

static inline bool index_next(const struct index *index, struct probe *probe, uint32_t *position)
{
    while (index->capacity) {
        const struct slot slot = index->slots[probe->at++ & (index->capacity - 1)];
        if (!slot.position)
            break;
        if (slot.hash == probe->hash) {
            *position = slot.position - 1;
            return true;
        }
    }
    return false;
}

/* Adds where a probe that ran out has stopped. There must be room, from index_reserve(). */
static inline void index_put(struct index *index, struct probe probe, size_t position)
{
    index->slots[(probe.at - 1) & (index->capacity - 1)] =
        (struct slot){probe.hash, (uint32_t)position + 1};
    index->count++;
}

#endif

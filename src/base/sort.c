#include "base/sort.h"

#include "base/index.h"
#include "base/vec.h"

#include <string.h>

enum { FEW = 12, MANY = 1024, DIGIT_BITS = 10, DIGITS = 1 << DIGIT_BITS };

static void insertion_sort(struct keyed *items, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        const struct keyed item = items[i];
        size_t at = i;
        for (; at > 0 && items[at - 1].key > item.key; at--)
            items[at] = items[at - 1];
        items[at] = item;
    }
}

/* Moves the keys up to `limit` to the front, with no branch to mispredict, and counts them. */
static size_t partition(struct keyed *items, size_t count, uint64_t limit)
{
    size_t front = 0;
    for (size_t i = 0; i < count; i++) {
        const struct keyed item = items[i];
        items[i] = items[front];
        items[front] = item;
        front += item.key <= limit;
    }
    return front;
}

static bool is_sorted(const struct keyed *items, size_t count)
{
    for (size_t i = 1; i < count; i++)
        if (items[i - 1].key > items[i].key)
            return false;
    return true;
}

/* Quicksort. No input can predict the pivots, and only the smaller side recurses. */
static void quicksort(struct keyed *items, size_t count)
{
    for (uint64_t round = 0; count > FEW; round++) {
        const uint64_t pivot = items[hash_number(count + (round << 32)) % count].key;
        const size_t front = partition(items, count, pivot);
        if (front == count) {
            /* The pivot is the greatest key, so its copies are in place once they are last. */
            count = pivot ? partition(items, count, pivot - 1) : 0;
        } else if (front < count / 2) {
            quicksort(items, front);
            items += front;
            count -= front;
        } else {
            quicksort(items + front, count - front);
            count = front;
        }
    }
    insertion_sort(items, count);
}

static void deal_by_digit(const struct keyed *from, struct keyed *to, size_t count, unsigned shift)
{
    size_t starts[DIGITS] = {};
    for (size_t i = 0; i < count; i++)
        starts[from[i].key >> shift & (DIGITS - 1)]++;
    for (size_t digit = 0, total = 0; digit < DIGITS; digit++) {
        total += starts[digit];
        starts[digit] = total - starts[digit];
    }
    for (size_t i = 0; i < count; i++)
        to[starts[from[i].key >> shift & (DIGITS - 1)]++] = from[i];
}

/* Places in one file differ in few bits, and only those are looked at. */
static void radix_sort(struct keyed *items, struct keyed *spare, size_t count)
{
    uint64_t differing = 0;
    for (size_t i = 1; i < count; i++)
        differing |= items[i].key ^ items[0].key;
    struct keyed *from = items;
    while (differing) {
        const unsigned shift = (unsigned)__builtin_ctzll(differing);
        struct keyed *to = from == items ? spare : items;
        deal_by_digit(from, to, count, shift);
        differing &= ~((uint64_t)(DIGITS - 1) << shift);
        from = to;
    }
    if (from != items)
        memcpy(items, from, count * sizeof *items);
}

void sort_keyed(struct keyed *items, size_t count)
{
    if (is_sorted(items, count))
        return;
    struct keyed *spare = count >= MANY ? resize_array(nullptr, count, sizeof *spare) : nullptr;
    if (spare)
        radix_sort(items, spare, count);
    else
        quicksort(items, count);
    free(spare);
}

size_t first_from(const struct keyed *items, size_t count, uint64_t key)
{
    size_t low = 0;
    for (size_t high = count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (items[middle].key < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

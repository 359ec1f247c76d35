#include "base/sort.h"

#include "base/index.h"

enum { FEW = 12 };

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

void sort_keyed(struct keyed *items, size_t count)
{
    if (!is_sorted(items, count))
        quicksort(items, count);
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

/* Sorting by a number. qsort's calls to compare would cost more than the rest of `zti nm`. */
#ifndef ZTI_BASE_SORT_H
#define ZTI_BASE_SORT_H

#include <stddef.h>
#include <stdint.h>

struct keyed {
    uint64_t key;
    size_t index; /* of whatever is being sorted */
};

/* Equal keys end up in no particular order. */
void sort_keyed(struct keyed *items, size_t count);

/* By key, then by the name that `index` gives in `names`, then by index. The keys are lost. */
void sort_names(const char *const *names, struct keyed *items, size_t count);

/* In sorted items, the first whose key is at least `key`; else `count`. */
size_t first_from(const struct keyed *items, size_t count, uint64_t key);

#endif

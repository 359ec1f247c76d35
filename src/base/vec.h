/* A growable array. A zeroed one is empty; free(vec.items) releases it. */
#ifndef ZTI_BASE_VEC_H
#define ZTI_BASE_VEC_H

#include <stdlib.h>

#define VEC(type)                                                                                  \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

/* Both are false if memory ran out, and leave the array as it was. */
#define VEC_RESERVE(vec, total)                                                                    \
    ((total) <= (vec)->capacity ||                                                                 \
     ((vec)->items = vec_grow((vec)->items, &(vec)->capacity, total, sizeof *(vec)->items),        \
      (total) <= (vec)->capacity))
#define VEC_PUSH(vec, item)                                                                        \
    (VEC_RESERVE(vec, (vec)->count + 1) && ((vec)->items[(vec)->count++] = (item), true))

#define VEC_SORT(vec, compare)                                                                     \
    ((vec)->count > 1 ? qsort((vec)->items, (vec)->count, sizeof *(vec)->items, compare) : (void)0)

typedef VEC(const char *) string_vec;

/* As realloc, for a `count` above 0. */
void *resize_array(void *items, size_t count, size_t item_size);

void *vec_grow(void *items, size_t *capacity, size_t total, size_t item_size);

#endif

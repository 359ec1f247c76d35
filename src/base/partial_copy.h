/*
 * A copy of a file that is made piece by piece, as its bytes are asked for. It costs little more
 * than a mapping where most of a large file is never read, and a file that shrinks raises no
 * signal.
 */
#ifndef ZTI_BASE_PARTIAL_COPY_H
#define ZTI_BASE_PARTIAL_COPY_H

#include "base/span.h"

struct partial_copy {
    int fd;       /* -1 once the copy is complete */
    char *memory; /* untouched, but for what was fetched */
    size_t size;
    int failure; /* the errno of a read that failed, or -1 after one that fell short */
    bool is_fetched[];
};

/* Keeps a descriptor of its own. NULL, with errno set, on failure. */
struct partial_copy *partial_copy_open(int fd, size_t size);
void partial_copy_close(struct partial_copy *copy);

void partial_copy_fetch(struct partial_copy *copy, struct span bytes);

/* Fetches all the rest, and gives up the descriptor. */
void partial_copy_complete(struct partial_copy *copy);

/* `bytes`, ready to be read. With no `copy`, they are so already. */
static inline struct span fetched(struct partial_copy *copy, struct span bytes)
{
    if (copy && bytes.size)
        partial_copy_fetch(copy, bytes);
    return bytes;
}

#endif

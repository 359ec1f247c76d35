#include "base/partial_copy.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

enum { PIECE = 16 << 10 };

struct partial_copy *partial_copy_open(int fd, size_t size)
{
    struct partial_copy *copy = calloc(1, sizeof *copy + size / PIECE + 1);
    if (!copy)
        return nullptr;
    copy->size = size;
    copy->memory = malloc(size);
    copy->fd = copy->memory ? fcntl(fd, F_DUPFD_CLOEXEC, 0) : -1;
    if (copy->fd >= 0)
        return copy;
    const int cause = errno;
    partial_copy_close(copy);
    errno = cause;
    return nullptr;
}

void partial_copy_close(struct partial_copy *copy)
{
    free(copy->memory);
    if (copy->fd >= 0)
        close(copy->fd);
    free(copy);
}

static void read_range(struct partial_copy *copy, size_t start, size_t end)
{
    while (start < end && !copy->failure) {
        const ssize_t got = pread(copy->fd, copy->memory + start, end - start, (off_t)start);
        if (got > 0)
            start += (size_t)got;
        else if (got == 0 || errno != EINTR)
            copy->failure = got == 0 ? -1 : errno;
    }
    memset(copy->memory + start, 0, end - start);
}

void partial_copy_fetch(struct partial_copy *copy, struct span bytes)
{
    const size_t offset = (size_t)(bytes.data - copy->memory);
    const size_t last = (offset + bytes.size - 1) / PIECE;
    for (size_t piece = offset / PIECE; piece <= last; piece++) {
        const size_t first = piece;
        for (; piece <= last && !copy->is_fetched[piece]; piece++)
            copy->is_fetched[piece] = true;
        if (piece > first)
            read_range(copy, first * PIECE,
                       piece * PIECE < copy->size ? piece * PIECE : copy->size);
    }
}

void partial_copy_complete(struct partial_copy *copy)
{
    partial_copy_fetch(copy, (struct span){copy->memory, copy->size});
    close(copy->fd);
    copy->fd = -1;
}

#include "base/source.h"

#include "base/str.h"
#include "base/vec.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    SMALLEST_MAPPING = 32 << 10, /* below this, a copy is cheaper than the page faults */
    SMALLEST_PARTIAL_COPY = 1 << 20,
    STREAM_CHUNK = 64 << 10,
    STREAM_LIMIT_MIB = 512,
    FILE_LIMIT_GIB = sizeof(size_t) > 4 ? 16 : 2,
};

static bool read_all(struct source *source, int fd, size_t expected, const char *name,
                     zti_error *error)
{
    const size_t limit = expected + ((size_t)STREAM_LIMIT_MIB << 20);
    VEC(char) bytes = {};
    for (size_t room = expected + 1;; room = bytes.count < bytes.capacity ? 1 : STREAM_CHUNK) {
        if (!VEC_RESERVE(&bytes, bytes.count + room))
            return no_memory(error) || fail_in(error, name);
        source->memory = bytes.items;
        const size_t end = bytes.capacity <= limit ? bytes.capacity : limit + 1;
        const ssize_t got = read(fd, bytes.items + bytes.count, end - bytes.count);
        if (got == 0)
            break;
        if (got < 0 && errno != EINTR)
            return fail_errno(error, ZTI_BAD_INPUT, name);
        bytes.count += got < 0 ? 0 : (size_t)got;
        if (bytes.count > limit)
            return bad_input(error, "%s: more than %d MiB, the limit for a stream; pass a file",
                             name, STREAM_LIMIT_MIB);
    }
    source->bytes = (struct span){bytes.items, bytes.count};
    return true;
}

bool source_drain(struct source *source, int fd, const char *name, zti_error *error)
{
    *source = (struct source){};
    if (read_all(source, fd, 0, name, error))
        return true;
    source_close(source);
    return false;
}

static bool load(struct source *source, int fd, const char *path, unsigned flags, zti_error *error)
{
    if (fstat(fd, &source->status) != 0)
        return fail_errno(error, ZTI_BAD_INPUT, path);
    if (S_ISDIR(source->status.st_mode))
        return bad_input(error, "%s: is a directory; name the files in it", path);
    if (!S_ISREG(source->status.st_mode))
        return read_all(source, fd, 0, path, error);
    const uint64_t size = (uint64_t)source->status.st_size;
    if (size > (uint64_t)FILE_LIMIT_GIB << 30)
        return bad_input(error, "%s: too large; the limit is %d GiB", path, FILE_LIMIT_GIB);
    if ((flags & SOURCE_PARTIAL) && size >= SMALLEST_PARTIAL_COPY) {
        source->partial = partial_copy_open(fd, (size_t)size);
        source->bytes = (struct span){source->partial ? source->partial->memory : "", (size_t)size};
        return source->partial || fail_errno(error, ZTI_BAD_INPUT, path);
    }
    if (!(flags & SOURCE_MAP) || size < SMALLEST_MAPPING)
        return read_all(source, fd, (size_t)size, path, error);
    void *mapping = mmap(nullptr, (size_t)size, PROT_READ, MAP_PRIVATE, fd, 0);
    if (mapping == MAP_FAILED)
        return fail_errno(error, ZTI_BAD_INPUT, path);
    source->memory = mapping;
    source->mapped = true;
    source->bytes = (struct span){mapping, (size_t)size};
    return true;
}

bool source_open(struct source *source, const char *path, unsigned flags, zti_error *error)
{
    if (equal(path, "-") && !(flags & SOURCE_REGULAR))
        return source_drain(source, STDIN_FILENO, "standard input", error);
    *source = (struct source){};
    /* Merely opening some devices does something. */
    if ((flags & SOURCE_REGULAR) && stat(path, &source->status) == 0 &&
        !S_ISREG(source->status.st_mode))
        return bad_input(error, "%s: not a regular file", path);
    const int fd = open(path, O_RDONLY | O_CLOEXEC | (flags & SOURCE_REGULAR ? O_NONBLOCK : 0));
    if (fd < 0)
        return fail_errno(error, ZTI_BAD_INPUT, path);
    const bool loaded = load(source, fd, path, flags, error);
    close(fd);
    if (!loaded)
        source_close(source);
    return loaded;
}

bool is_unchanged(const struct stat *before, const struct stat *now)
{
    return same_file(before, now) && now->st_size == before->st_size &&
           now->STAT_MODIFIED.tv_sec == before->STAT_MODIFIED.tv_sec &&
           now->STAT_MODIFIED.tv_nsec == before->STAT_MODIFIED.tv_nsec;
}

struct span source_start(const char *path, char *room, size_t size)
{
    const int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    const ssize_t count = fd < 0 ? -1 : read(fd, room, size);
    if (fd >= 0)
        close(fd);
    return count < 0 ? (struct span){nullptr, 0} : (struct span){room, (size_t)count};
}

static bool changed(zti_error *error, const char *path)
{
    return bad_input(error, "%s: changed while it was being read", path);
}

bool source_check_unchanged(const struct source *source, const char *path, zti_error *error)
{
    const struct stat *before = &source->status;
    struct stat now;
    if (source->partial && source->partial->failure) {
        errno = source->partial->failure;
        return errno > 0 ? fail_errno(error, ZTI_BAD_INPUT, path) : changed(error, path);
    }
    if (!S_ISREG(before->st_mode) || stat(path, &now) != 0 || !same_file(before, &now))
        return true;
    return is_unchanged(before, &now) || changed(error, path);
}

void source_close(struct source *source)
{
    if (source->partial)
        partial_copy_close(source->partial);
    else if (source->mapped)
        munmap(source->memory, source->bytes.size);
    else
        free(source->memory);
    *source = (struct source){};
}

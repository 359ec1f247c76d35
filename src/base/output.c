/* Writing a file so that nobody ever sees a part of it. */
#include "base/output.h"

#include "base/path.h"
#include "base/str.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_LINKS = 40, MOST_ATTEMPTS = 1000 };

static bool write_all(int fd, struct span bytes)
{
    while (bytes.size) {
        const ssize_t written = write(fd, bytes.data, bytes.size);
        if (written < 0 && errno != EINTR)
            return false;
        bytes = span_from(bytes, written < 0 ? 0 : (size_t)written);
    }
    return true;
}

static bool write_and_close(int fd, struct span bytes)
{
    const bool written = write_all(fd, bytes);
    const int cause = errno;
    const bool closed = close(fd) == 0;
    if (!written)
        errno = cause;
    return written && closed;
}

/* The file that a chain of links ends at, whether or not it exists yet. */
static const char *final_name(struct arena *arena, const char *path)
{
    char link[PATH_MAX];
    for (int i = 0; i < MOST_LINKS; i++) {
        const ssize_t length = readlink(path, link, sizeof link);
        if (length <= 0)
            break;
        path = path_beside(arena, path, arena_copy_n(arena, link, (size_t)length));
    }
    return path;
}

static int create_temporary(struct arena *arena, const char *destination, const char **name)
{
    for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
        *name = path_beside(arena, destination,
                            arena_format(arena, ".zti-%ld-%d.tmp", (long)getpid(), attempt));
        if (arena->failed) {
            errno = ENOMEM;
            break;
        }
        const int fd = open(*name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (fd >= 0 || errno != EEXIST)
            return fd;
    }
    return -1;
}

static bool replace(struct arena *arena, const char *path, const struct stat *old,
                    struct span bytes)
{
    const char *destination = final_name(arena, path);
    const char *temporary = nullptr;
    const int fd = create_temporary(arena, destination, &temporary);
    if (fd < 0)
        return false;
    if (old)
        (void)fchmod(fd, old->st_mode & 0777); /* some file systems have no modes */
    if (write_and_close(fd, bytes) && rename(temporary, destination) == 0)
        return true;
    const int cause = errno;
    unlink(temporary);
    errno = cause;
    return false;
}

/* Devices, pipes and the names of open descriptors must be written to, not replaced. */
static bool is_replaceable(const char *path, const struct stat *status)
{
    return S_ISREG(status->st_mode) && !matches_any("/dev/std* /dev/fd/* /proc/*/fd/*", path);
}

bool output_replaces(const char *path, struct stat *status)
{
    return !equal(path, "-") && stat(path, status) == 0 && is_replaceable(path, status);
}

static bool write_path(const char *path, struct span bytes)
{
    struct stat old;
    const bool exists = stat(path, &old) == 0;
    if (!exists && errno != ENOENT)
        return false;
    if (exists && !is_replaceable(path, &old)) {
        const int fd = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
        return fd >= 0 && write_and_close(fd, bytes);
    }
    /* Signals wait, so that an interrupt cannot strand the temporary file. */
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    struct arena arena = {};
    const bool replaced = replace(&arena, path, exists ? &old : nullptr, bytes);
    const int cause = errno;
    arena_free(&arena);
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
    errno = cause;
    return replaced;
}

bool zti_write_file(const char *path, const void *bytes, size_t size, zti_error *error)
{
    const struct span contents = {bytes, size};
    if (equal(path, "-"))
        return write_all(STDOUT_FILENO, contents) ||
               fail_errno(error, ZTI_BAD_OUTPUT, "standard output");
    return write_path(path, contents) || fail_errno(error, ZTI_BAD_OUTPUT, path);
}

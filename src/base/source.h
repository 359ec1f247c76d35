/* The bytes of an input file. */
#ifndef ZTI_BASE_SOURCE_H
#define ZTI_BASE_SOURCE_H

#include "base/error.h"
#include "base/partial_copy.h"

#include <sys/stat.h>

enum source_flags {
    SOURCE_MAP = 1,
    SOURCE_REGULAR = 2, /* the path came from another file, so never wait on a pipe or device */
    SOURCE_PARTIAL = 4, /* a large file may be copied only as its bytes are fetched */
};

struct source {
    struct span bytes;
    void *memory;
    bool mapped;
    struct partial_copy *partial; /* or NULL */
    struct stat status;
};

bool source_open(struct source *source, const char *path, unsigned flags, zti_error *error);

/* The first bytes of a file, put in `room`. NULL data if they cannot be read. */
struct span source_start(const char *path, char *room, size_t size);

/* Reads a pipe, or any other descriptor, to its end. */
bool source_drain(struct source *source, int fd, const char *name, zti_error *error);

/* Fails if the file was written to since it was opened, so that its bytes cannot be trusted. */
bool source_check_unchanged(const struct source *source, const char *path, zti_error *error);

void source_close(struct source *source);

bool is_unchanged(const struct stat *before, const struct stat *now);

static inline bool same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

#endif

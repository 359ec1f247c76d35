#include "link/loaders/path_index.h"

#include "base/str.h"

#include <dirent.h>
#include <errno.h>

enum { MOST_FILES = 1 << 16 };

static bool add_file(struct path_index *index, const char *name, size_t offset)
{
    /* glibc looks into that folder too. */
    if (equal(name, "glibc-hwcaps") || index->offsets.count == MOST_FILES)
        return false;
    if (names_has(&index->files, name))
        return true;
    const char *copy = arena_copy(&index->arena, name);
    return !index->arena.failed && VEC_PUSH(&index->offsets, offset) &&
           names_add(&index->files, copy) != NOT_FOUND;
}

bool path_index_add(struct path_index *index, const char *directory, size_t offset)
{
    DIR *stream = opendir(directory);
    if (!stream)
        return errno == ENOENT;
    bool ok = true;
    for (const struct dirent *entry = nullptr; ok && (errno = 0, entry = readdir(stream));)
        ok = add_file(index, entry->d_name, offset);
    ok = ok && !errno;
    closedir(stream);
    return ok;
}

size_t path_index_start(const struct path_index *index, const char *name)
{
    const size_t number = names_find(&index->files, name);
    return number == NOT_FOUND ? index->known : index->offsets.items[number];
}

void path_index_free(struct path_index *index)
{
    names_free(&index->files);
    free(index->offsets.items);
    arena_free(&index->arena);
    *index = (struct path_index){};
}

#include "input/visits.h"

enum { MOST_FILES = 1 << 16 };

static bool was_seen(const struct visits *visits, const struct stat *file)
{
    struct probe probe = index_probe(hash_number(file->st_ino));
    for (uint32_t i = 0; index_next(&visits->by_inode, &probe, &i);)
        if (same_file(&visits->seen.items[i], file))
            return true;
    return false;
}

bool visits_enter(struct visits *visits, const struct stat *file, bool *is_new, zti_error *error)
{
    for (size_t i = 0; i < visits->depth; i++)
        if (same_file(&visits->open[i], file))
            return bad_input(error, "includes itself");
    *is_new = !was_seen(visits, file);
    if (!*is_new)
        return true;
    if (visits->depth == MOST_NESTING || visits->seen.count == MOST_FILES)
        return bad_input(error, "past the limit of %d files, nested %d deep", MOST_FILES,
                         MOST_NESTING);
    if (!VEC_PUSH(&visits->seen, *file) ||
        !index_add(&visits->by_inode, hash_number(file->st_ino), visits->seen.count - 1))
        return no_memory(error);
    visits->open[visits->depth++] = *file;
    return true;
}

void visits_leave(struct visits *visits)
{
    visits->depth--;
}

void visits_free(struct visits *visits)
{
    free(visits->seen.items);
    free(visits->by_inode.slots);
}

#include "input/search.h"

#include "base/path.h"
#include "base/source.h"
#include "base/str.h"
#include "format/archive.h"
#include "format/format.h"
#include "input/system_directories.h"

const char *search_rooted(struct arena *arena, const struct search *search, const char *path)
{
    return search->sysroot && path[0] == '/' ? path_in_root(arena, search->sysroot, path) : path;
}

static bool is_foreign_archive(const char *path, const zti_target *target)
{
    struct source source;
    if (!source_open(&source, path, SOURCE_REGULAR, nullptr))
        return false;
    struct archive archive = archive_open(source.bytes);
    struct member member;
    bool found = false;
    const bool is_foreign = archive_next(&archive, &member, &found, nullptr) && found &&
                            is_foreign_image(member.bytes, target);
    source_close(&source);
    return is_foreign;
}

/* Linkers and the loader pass over a file for another machine, and go on looking. */
static bool is_foreign(const char *path, const zti_target *target)
{
    char bytes[LONGEST_FORMAT_START];
    const struct span start = source_start(path, bytes, sizeof bytes);
    return span_starts(start, ARCHIVE_MAGIC) ? is_foreign_archive(path, target)
                                             : is_foreign_image(start, target);
}

const char *search_directory(struct arena *arena, const struct search *search,
                             const char *directory, const char *name)
{
    /* Most candidates do not exist, so only the one that does is kept. */
    struct arena scratch = {};
    const char *path = arena_format(&scratch, "%s/%s", directory, name);
    const size_t root_length = search->sysroot ? strlen(search->sysroot) : 0;
    if (root_length && starts_with(path, search->sysroot) && path[root_length] == '/')
        path = search_rooted(&scratch, search, path + root_length);
    path = is_regular_file(path) && !(search->target && is_foreign(path, search->target))
               ? arena_copy(arena, path)
               : nullptr;
    arena_free_scratch(&scratch, arena);
    return path;
}

static const char *search_in(struct arena *arena, const struct search *search,
                             zti_strings directories, const char *name, const char *other_name)
{
    const char *found = nullptr;
    for (size_t i = 0; !found && i < directories.count; i++) {
        found = search_directory(arena, search, directories.items[i], name);
        if (!found && other_name)
            found = search_directory(arena, search, directories.items[i], other_name);
    }
    return found;
}

const char *search_file(struct arena *arena, struct search *search, const char *name,
                        const char *other_name)
{
    const char *found = search_in(arena, search, search->first, name, other_name);
    if (found)
        return found;
    if (!search->system.count) {
        add_configured_directories(arena, search->sysroot, &search->system);
        add_default_directories(arena, search->sysroot, search->target, &search->system);
    }
    return search_in(arena, search, (zti_strings){search->system.items, search->system.count}, name,
                     other_name);
}

const char *search_library(struct arena *arena, struct search *search, const char *name,
                           bool is_static)
{
    if (name[0] == ':')
        return search_file(arena, search, name + 1, nullptr);
    const char *archive = arena_format(arena, "lib%s.a", name);
    return is_static ? search_file(arena, search, archive, nullptr)
                     : search_file(arena, search, arena_format(arena, "lib%s.so", name), archive);
}

void search_free(struct search *search)
{
    free(search->system.items);
}

#include "input/search.h"

#include "base/path.h"
#include "base/source.h"
#include "base/str.h"
#include "format/archive.h"
#include "format/elf/image.h"
#include "text/text.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <unistd.h>

enum { MOST_CONFIGURATION_FILES = 512, MOST_DIRECTORIES = 4096 };

const char *search_rooted(struct arena *arena, const struct search *search, const char *path)
{
    return search->sysroot && path[0] == '/' ? path_in_root(arena, search->sysroot, path) : path;
}

static bool is_foreign_archive(const char *path, const zti_target *target)
{
    struct source source;
    if (!source_open(&source, path, SOURCE_REGULAR, NULL))
        return false;
    struct archive archive = archive_open(source.bytes);
    struct member member;
    bool found = false;
    const bool is_foreign = archive_next(&archive, &member, &found, NULL) && found &&
                            is_foreign_elf(member.bytes, target);
    source_close(&source);
    return is_foreign;
}

/* Linkers and the loader pass over a file for another machine, and go on looking. */
static bool is_foreign(const char *path, const zti_target *target)
{
    char bytes[sizeof(Elf32_Ehdr)];
    const int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return false;
    const ssize_t size = read(fd, bytes, sizeof bytes);
    close(fd);
    const struct span start = {bytes, size < 0 ? 0 : (size_t)size};
    return span_starts(start, ARCHIVE_MAGIC) ? is_foreign_archive(path, target)
                                             : is_foreign_elf(start, target);
}

const char *search_directory(struct arena *arena, const struct search *search,
                             const char *directory, const char *name)
{
    /* Most candidates do not exist, so only the one that does is kept. */
    struct arena scratch = {0};
    const char *path = arena_format(&scratch, "%s/%s", directory, name);
    const size_t root_length = search->sysroot ? strlen(search->sysroot) : 0;
    if (root_length && starts_with(path, search->sysroot) && path[root_length] == '/')
        path = search_rooted(&scratch, search, path + root_length);
    path = is_regular_file(path) && !(search->target && is_foreign(path, search->target))
               ? arena_copy(arena, path)
               : NULL;
    arena->failed |= scratch.failed;
    arena_free(&scratch);
    return path;
}

const char *multiarch_of(struct arena *arena, const zti_target *target)
{
    const char *triple = target->row->triple;
    return starts_with(triple, "i686") ? arena_format(arena, "i386%s", strchr(triple, '-'))
                                       : triple;
}

static void add_directory(struct arena *arena, struct search *search, const char *directory)
{
    const char *path =
        arena_format(arena, "%s%s", search->sysroot ? search->sysroot : "", directory);
    if (search->system.count < MOST_DIRECTORIES && !VEC_PUSH(&search->system, path))
        arena->failed = true;
}

static void read_configuration(struct arena *arena, struct search *search, const char *path,
                               unsigned *files_left);

static void include(struct arena *arena, struct search *search, const char *from,
                    struct span patterns, unsigned *files_left)
{
    const char *root = search->sysroot ? search->sysroot : "";
    for (struct span word; next_field(&patterns, " \t", &word);) {
        if (!word.size)
            continue;
        const char *pattern = path_beside(arena, from, arena_copy_n(arena, word.data, word.size));
        glob_t matches;
        const int result = glob(arena_format(arena, "%s%s", root, pattern), 0, NULL, &matches);
        arena->failed |= result == GLOB_NOSPACE;
        for (size_t i = 0; result == 0 && i < matches.gl_pathc; i++)
            read_configuration(arena, search, matches.gl_pathv[i] + strlen(root), files_left);
        globfree(&matches);
    }
}

/* As for ldconfig, a file that cannot be read adds nothing. */
static void read_configuration(struct arena *arena, struct search *search, const char *path,
                               unsigned *files_left)
{
    struct source source;
    if (!*files_left)
        return;
    --*files_left;
    errno = 0;
    if (!source_open(&source, search_rooted(arena, search, path), SOURCE_REGULAR, NULL)) {
        arena->failed |= errno == ENOMEM;
        return;
    }
    struct span text = source.bytes;
    if (!text_open(&text, NULL))
        text.size = 0;
    for (struct span line; next_line(&text, &line);) {
        line = trim(span_upto(line, line.size - span_find(line, "#").size));
        if (span_starts(line, "include") && is_space(*span_from(line, strlen("include")).data))
            include(arena, search, path, span_from(line, strlen("include")), files_left);
        else if (span_starts(line, "/"))
            add_directory(arena, search, arena_copy_n(arena, line.data, line.size));
    }
    source_close(&source);
}

static void load_system_directories(struct arena *arena, struct search *search)
{
    static const char *const defaults[] = {"/lib64", "/usr/lib64", "/lib",    "/usr/lib",
                                           "/lib32", "/usr/lib32", "/libx32", "/usr/libx32"};
    unsigned files_left = MOST_CONFIGURATION_FILES;
    read_configuration(arena, search, "/etc/ld.so.conf", &files_left);
    if (search->target) {
        const char *multiarch = multiarch_of(arena, search->target);
        add_directory(arena, search, arena_format(arena, "/lib/%s", multiarch));
        add_directory(arena, search, arena_format(arena, "/usr/lib/%s", multiarch));
    }
    for (size_t i = 0; i < COUNT_OF(defaults); i++)
        add_directory(arena, search, defaults[i]);
}

static const char *search_in(struct arena *arena, const struct search *search,
                             zti_strings directories, const char *name, const char *other_name)
{
    const char *found = NULL;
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
    if (!search->system.count)
        load_system_directories(arena, search);
    return search_in(arena, search, (zti_strings){search->system.items, search->system.count}, name,
                     other_name);
}

const char *search_library(struct arena *arena, struct search *search, const char *name,
                           bool is_static)
{
    if (name[0] == ':')
        return search_file(arena, search, name + 1, NULL);
    const char *archive = arena_format(arena, "lib%s.a", name);
    return is_static ? search_file(arena, search, archive, NULL)
                     : search_file(arena, search, arena_format(arena, "lib%s.so", name), archive);
}

void search_free(struct search *search)
{
    free(search->system.items);
}

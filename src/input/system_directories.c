#include "input/system_directories.h"

#include "base/path.h"
#include "base/source.h"
#include "base/str.h"
#include "text/text.h"

#include <errno.h>
#include <glob.h>

enum { MOST_CONFIGURATION_FILES = 512, MOST_DIRECTORIES = 4096 };

struct listing {
    struct arena *arena;
    const char *root;
    string_vec *directories;
    unsigned files_left;
};

const char *multiarch_of(struct arena *arena, const zti_target *target)
{
    const char *triple = target->row->triple;
    return starts_with(triple, "i686") ? arena_format(arena, "i386%s", strchr(triple, '-'))
                                       : triple;
}

static void add_directory(struct listing *listing, const char *directory)
{
    const char *path = arena_format(listing->arena, "%s%s", listing->root, directory);
    if (listing->directories->count < MOST_DIRECTORIES && !VEC_PUSH(listing->directories, path))
        listing->arena->failed = true;
}

static void read_configuration(struct listing *listing, const char *path);

static void include(struct listing *listing, const char *from, struct span patterns)
{
    const char *root = listing->root;
    for (struct span word; next_field(&patterns, " \t", &word);) {
        if (!word.size)
            continue;
        const char *pattern =
            path_beside(listing->arena, from, arena_copy_n(listing->arena, word.data, word.size));
        glob_t matches;
        const int result =
            glob(arena_format(listing->arena, "%s%s", root, pattern), 0, nullptr, &matches);
        listing->arena->failed |= result == GLOB_NOSPACE;
        for (size_t i = 0; result == 0 && i < matches.gl_pathc; i++)
            read_configuration(listing, matches.gl_pathv[i] + strlen(root));
        globfree(&matches);
    }
}

/* As for ldconfig, a file that cannot be read adds nothing. */
static void read_configuration(struct listing *listing, const char *path)
{
    struct source source;
    if (!listing->files_left)
        return;
    --listing->files_left;
    errno = 0;
    if (!source_open(&source,
                     listing->root[0] ? path_in_root(listing->arena, listing->root, path) : path,
                     SOURCE_REGULAR, nullptr)) {
        listing->arena->failed |= errno == ENOMEM;
        return;
    }
    struct span text = source.bytes;
    if (!text_open(&text, nullptr))
        text.size = 0;
    for (struct span line; next_line(&text, &line);) {
        line = trim(span_upto(line, line.size - span_find(line, "#").size));
        if (span_starts(line, "include") && is_space(*span_from(line, strlen("include")).data))
            include(listing, path, span_from(line, strlen("include")));
        else if (span_starts(line, "/"))
            add_directory(listing, arena_copy_n(listing->arena, line.data, line.size));
    }
    source_close(&source);
}

void add_configured_directories(struct arena *arena, const char *sysroot, string_vec *directories)
{
    struct listing listing = {arena, sysroot ? sysroot : "", directories, MOST_CONFIGURATION_FILES};
    read_configuration(&listing, "/etc/ld.so.conf");
}

void add_default_directories(struct arena *arena, const char *sysroot, const zti_target *target,
                             string_vec *directories)
{
    static const char *const defaults[] = {"/lib64", "/usr/lib64", "/lib",    "/usr/lib",
                                           "/lib32", "/usr/lib32", "/libx32", "/usr/libx32"};
    struct listing listing = {arena, sysroot ? sysroot : "", directories};
    if (target) {
        const char *multiarch = multiarch_of(arena, target);
        add_directory(&listing, arena_format(arena, "/lib/%s", multiarch));
        add_directory(&listing, arena_format(arena, "/usr/lib/%s", multiarch));
    }
    for (size_t i = 0; i < COUNT_OF(defaults); i++)
        add_directory(&listing, defaults[i]);
}

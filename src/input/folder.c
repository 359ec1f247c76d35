#include "input/folder.h"

#include "base/path.h"
#include "base/source.h"
#include "base/str.h"
#include "format/format.h"

#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>

enum { MOST_ENTRIES = 1 << 20 };

struct walk {
    struct arena *arena;
    const zti_link *watcher;
    string_vec folders; /* that are still to be read */
    string_vec *paths;
    size_t entries;
    zti_error *error;
};

bool is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

/* A file that cannot be opened counts if its name is a library's, so that reading it says why. */
static bool may_be_library(const char *path)
{
    if (matches_any("*.o *.obj *.debug *.dbg *.dwo *.dwp *.ko */*.dSYM/*", path))
        return false;
    char bytes[LONGEST_FORMAT_START];
    const struct span start = source_start(path, bytes, sizeof bytes);
    if (format_of_bytes(start) || (has_slices(start) && !ends_with(path, ".a")))
        return true;
    return !start.data && matches_any("*.so *.so.[0-9]* *.dylib *.bundle *.dll *.pyd *.node", path);
}

static bool take_entry(struct walk *walk, const char *folder, const char *name)
{
    if (equal(name, ".") || equal(name, ".."))
        return true;
    if (++walk->entries > MOST_ENTRIES)
        return bad_input(walk->error, "%s: more than %d files under one folder", folder,
                         MOST_ENTRIES);
    const char *path =
        arena_format(walk->arena, "%s%s%s", folder, ends_with(folder, "/") ? "" : "/", name);
    struct stat status;
    if (!arena_ok(walk->arena, walk->error))
        return false;
    show_progress(walk->watcher, (zti_progress){ZTI_LISTING, path, walk->entries - 1});
    if (lstat(path, &status) != 0)
        return fail_errno(walk->error, ZTI_BAD_INPUT, path);
    if (S_ISDIR(status.st_mode))
        return VEC_PUSH(&walk->folders, path) || no_memory(walk->error);
    const bool is_file = S_ISREG(status.st_mode) || is_regular_file(path);
    return !is_file || !may_be_library(path) || VEC_PUSH(walk->paths, path) ||
           no_memory(walk->error);
}

static bool read_folder(struct walk *walk, const char *folder)
{
    DIR *stream = opendir(folder);
    if (!stream)
        return fail_errno(walk->error, ZTI_BAD_INPUT, folder);
    bool ok = true;
    for (const struct dirent *entry = nullptr; ok && (errno = 0, entry = readdir(stream));)
        ok = take_entry(walk, folder, entry->d_name);
    ok = ok && (!errno || fail_errno(walk->error, ZTI_BAD_INPUT, folder));
    closedir(stream);
    return ok;
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

bool list_images(struct arena *arena, const char *folder, const zti_link *watcher,
                 string_vec *paths, zti_error *error)
{
    struct walk walk = {.arena = arena, .watcher = watcher, .paths = paths, .error = error};
    bool ok = read_folder(&walk, folder);
    while (ok && walk.folders.count)
        ok = read_folder(&walk, walk.folders.items[--walk.folders.count]);
    free(walk.folders.items);
    VEC_SORT(paths, compare_paths);
    return ok;
}

/* Info.plist has the last word, but may be binary. Xcode names the program after the folder. */
const char *program_of_app(struct arena *arena, const char *folder)
{
    struct span path = span_of(folder);
    while (span_ends(path, "/"))
        path.size--;
    if (!span_ends(path, ".app") || !is_folder(folder))
        return nullptr;
    folder = arena_copy_n(arena, path.data, path.size);
    const char *contents = arena_format(arena, "%s/Contents/MacOS", folder);
    const char *name = path_base(folder);
    const char *named = arena_format(arena, "%s/%.*s", is_folder(contents) ? contents : folder,
                                     (int)(strlen(name) - strlen(".app")), name);
    if (arena->failed || is_regular_file(named))
        return arena->failed ? nullptr : named;
    string_vec images = {};
    zti_error error = {};
    const bool is_alone =
        list_images(arena, contents, nullptr, &images, &error) && images.count == 1;
    const char *only = is_alone ? images.items[0] : nullptr;
    arena->failed |= error.status == ZTI_NO_MEMORY;
    free(images.items);
    return only;
}

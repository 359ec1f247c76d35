#include "base/path.h"

#include "base/str.h"

#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

const char *path_base(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_directory(struct arena *arena, const char *path)
{
    const size_t length = (size_t)(path_base(path) - path);
    return length ? arena_copy_n(arena, path, length > 1 ? length - 1 : 1) : ".";
}

const char *path_beside(struct arena *arena, const char *neighbour, const char *name)
{
    const int length = name[0] == '/' ? 0 : (int)(path_base(neighbour) - neighbour);
    return arena_format(arena, "%.*s%s", length, neighbour, name);
}

const char *path_real(struct arena *arena, const char *path)
{
    char real[PATH_MAX];
    return realpath(path, real) ? arena_copy(arena, real) : path;
}

const char *path_in_root(struct arena *arena, const char *root, const char *path)
{
    enum { MOST_LINKS = 40 };
    const char *done = root;
    struct span rest = span_of(strlen(path) < PATH_MAX ? path : "");
    unsigned links = 0;
    for (struct span part; next_field(&rest, "/", &part);) {
        if (!part.size || span_is(part, "."))
            continue;
        if (span_is(part, "..")) {
            done = strlen(done) > strlen(root) ? path_directory(arena, done) : root;
            continue;
        }
        const char *next = arena_format(arena, "%s/%.*s", done, (int)part.size, part.data);
        char link[PATH_MAX];
        const ssize_t length = links < MOST_LINKS ? readlink(next, link, sizeof link) : 0;
        if (length <= 0) {
            done = next;
            continue;
        }
        links++;
        done = link[0] == '/' ? root : done;
        rest = span_of(arena_format(arena, "%.*s/%s", (int)length, link, rest.data));
    }
    return done;
}

bool is_regular_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

#include "base/scratch.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* Like the compilers, it goes on to the next place if one cannot be written. */
static bool make_folder(struct scratch *scratch, struct arena *arena, zti_error *error)
{
    static const char name[] = "/zti-XXXXXX";
    const char *const places[] = {getenv("TMPDIR"), "/tmp", "."};
    for (size_t i = 0; !scratch->folder && i < COUNT_OF(places); i++) {
        /* The path must pass through -Wl, which splits at commas, and into a Makefile. */
        if (!places[i] || !places[i][0] || strpbrk(places[i], ", #$"))
            continue;
        const size_t size = strlen(places[i]) + sizeof name;
        char *pattern = arena_array(arena, size, 1);
        if (!pattern)
            return no_memory(error);
        snprintf(pattern, size, "%s%s", places[i], name);
        scratch->folder = mkdtemp(pattern);
    }
    return scratch->folder || fail_errno(error, ZTI_BAD_OUTPUT, "a temporary folder");
}

const char *scratch_path(struct scratch *scratch, struct arena *arena, const char *name,
                         zti_error *error)
{
    if (!make_folder(scratch, arena, error))
        return nullptr;
    const char *path = arena_format(arena, "%s/%s", scratch->folder, name);
    return arena_ok(arena, error) ? path : nullptr;
}

const char *scratch_write(struct scratch *scratch, struct arena *arena, const char *name,
                          struct span bytes, zti_error *error)
{
    const char *path = scratch_path(scratch, arena, name, error);
    return path && zti_write_file(path, bytes.data, bytes.size, error) ? path : nullptr;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    (void)remove(path);
    return 0;
}

void scratch_remove(struct scratch *scratch)
{
    enum { OPEN_FOLDERS = 8 };
    if (scratch->folder)
        (void)nftw(scratch->folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    scratch->folder = nullptr;
}

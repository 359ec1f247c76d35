/* musl's loader, which is also its C library. It knows nothing of symbol versions. */
#include "base/path.h"
#include "base/source.h"
#include "base/str.h"
#include "link/loaders/run_path.h"
#include "link/loaders/system_v.h"

#include <errno.h>
#include <limits.h>

enum { MOST_DIRECTORIES = 4096 };

/*
 * Such a list may be a file's, so each entry counts against the limit. An empty one names no
 * directory. With no `owner`, $ORIGIN is mere text.
 */
static const char *find_in_path(struct library_search *search, const struct module *owner,
                                const char *list, const char *name)
{
    struct span rest = span_of(list ? list : "");
    const char *found = nullptr;
    for (struct span entry; !found && next_field(&rest, ":\n", &entry) &&
                            ++search->attempts <= MOST_LOADER_ATTEMPTS;) {
        char directory[PATH_MAX];
        if (entry.size && copy_text(directory, sizeof directory, entry))
            found = owner ? find_in_entry(search, owner, entry, name)
                          : find_in_target(search, directory, name);
    }
    return found;
}

/* Any variable but $ORIGIN voids the whole list. */
static const char *run_path_of(const struct module *module)
{
    const char *list = module->linkage.runpath ? module->linkage.runpath : module->linkage.rpath;
    for (const char *at = list; at && (at = strchr(at, '$')); at++)
        if (!starts_with(at, "$ORIGIN") && !starts_with(at, "${ORIGIN}"))
            return nullptr;
    return list;
}

static const char *find(struct library_search *search, const struct loaded_module *requester,
                        const char *name)
{
    if (strchr(name, '/'))
        return find_in_target(search, path_directory(search->arena, name), path_base(name));
    const char *found = find_in_path(search, nullptr, search->library_path, name);
    /* RUNPATH is inherited, just as RPATH is. */
    for (const struct loaded_module *each = requester; !found && each; each = each->parent)
        found = find_in_path(search, module_of(each), run_path_of(module_of(each)), name);
    return found;
}

/* For PREFIX/lib/ld-musl-ARCH.so.1 it is PREFIX/etc/ld-musl-ARCH.path. */
static const char *path_file(struct library_search *search, const struct module *module)
{
    struct arena *arena = search->arena;
    const char *loader = search->root ? search->root->linkage.interpreter : nullptr;
    if (!loader)
        loader = arena_format(
            arena, "/lib/ld-musl-%s",
            module->target.row->processor == I386 ? "i386" : processor_word(arena, module));
    const char *prefix = path_directory(arena, path_directory(arena, loader));
    const char *name = path_base(loader);
    return search_rooted(arena, &search->files,
                         arena_format(arena, "%s/etc/%.*s.path", equal(prefix, "/") ? "" : prefix,
                                      (int)strcspn(name, "."), name));
}

static void list_system_directories(struct library_search *search, const struct module *module)
{
    struct source source;
    errno = 0;
    const bool has_file = source_open(&source, path_file(search, module), SOURCE_REGULAR, nullptr);
    search->arena->failed |= !has_file && errno == ENOMEM;
    struct span rest = has_file ? source.bytes : span_of("/lib:/usr/local/lib:/usr/lib");
    for (struct span entry;
         search->system_directories.count < MOST_DIRECTORIES && next_field(&rest, ":\n", &entry);)
        if (entry.size)
            add_system_directory(search, arena_copy_n(search->arena, entry.data, entry.size));
    if (has_file)
        source_close(&source);
}

/* The loader answers to these itself. */
static bool is_always_present(const char *name)
{
    return matches_any("libc.* libpthread.* librt.* libm.* libdl.* libutil.* libxnet.*", name);
}

static const char *find_in_system(struct library_search *search,
                                  const struct loaded_module *requester, const char *name)
{
    if (strchr(name, '/') || is_always_present(name))
        return nullptr;
    if (!search->system_directories.count)
        list_system_directories(search, module_of(requester));
    return find_in_system_directories(search, name);
}

static const struct occurrence *bind(const struct link_map *map, const struct occurrence *reference)
{
    return system_v_bind(map, reference, is_default_export);
}

const struct loader musl_loader = {
    .name = "musl",
    .systems = MUSL,
    .find = find,
    .find_in_system = find_in_system,
    .is_always_present = is_always_present,
    .bind = bind,
    .identity = system_v_identity,
    .binds_names = true,
    .explain_split = system_v_explain_split,
    .cures = &system_v_cures,
};

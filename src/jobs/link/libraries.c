#include "jobs/link/libraries.h"

#include "base/path.h"
#include "base/str.h"
#include "link/loaders/run_path.h"
#include "toolchain/driver.h"

/* Every library needs these, and to look for them would cost every link. */
#define C_RUNTIME "libc.so* libm.so* libgcc_s.* ld-* libSystem.*"

static bool add(struct libraries *libraries, const char *path, zti_error *error)
{
    return names_add(&libraries->paths, path) != NOT_FOUND || no_memory(error);
}

bool libraries_add_own(struct libraries *libraries, zti_error *error)
{
    bool ok = true;
    for (size_t i = 0; ok && i < libraries->line->inputs.count; i++) {
        const char *path = libraries->line->inputs.items[i].path;
        if (path && !ends_with(path, ".o") && !ends_with(path, ".a") && !is_runtime_name(path))
            ok = add(libraries, path, error);
    }
    return ok;
}

static const char *file_in(struct arena *arena, const char *directory, const char *name)
{
    const char *path = arena_format(arena, "%s/%s", directory, name);
    return is_regular_file(path) ? path_real(arena, path) : nullptr;
}

static const char *file_in_run_path(struct arena *arena, const struct module *owner,
                                    const char *name)
{
    const char *list = owner->linkage.runpath ? owner->linkage.runpath : owner->linkage.rpath;
    struct span rest = span_of(list ? list : "");
    const char *found = nullptr;
    for (struct span entry; !found && next_field(&rest, ":", &entry);)
        found = file_in(arena, expand_run_path(arena, owner, entry, "lib", ""), name);
    return found;
}

static const char *find_needed(const struct libraries *libraries, const struct module *module,
                               const struct module *output, const char *name)
{
    struct arena *arena = libraries->arena;
    const string_vec *directories = &libraries->line->directories;
    const char *found =
        strchr(name, '/') && is_regular_file(name) ? path_real(arena, name) : nullptr;
    name = path_base(name);
    found = found ? found : file_in_run_path(arena, module, name);
    found = found ? found : file_in_run_path(arena, output, name);
    for (size_t i = 0; !found && i < directories->count; i++)
        found = file_in(arena, directories->items[i], name);
    return found ? found : file_in(arena, path_directory(arena, module->info.path), name);
}

/* A project's library is on the line of many that need it, under another spelling. */
static bool is_known(const struct libraries *libraries, const char *name)
{
    for (size_t i = 0; i < libraries->paths.list.count; i++)
        if (equal(path_base(libraries->paths.list.items[i]), name))
            return true;
    return false;
}

bool libraries_add_needed(struct libraries *libraries, const struct module *module,
                          const struct module *output, zti_error *error)
{
    bool ok = true;
    for (size_t i = 0; ok && i < module->linkage.dependency_count; i++) {
        const char *name = module->linkage.dependencies[i].name;
        const char *base = path_base(name);
        if (is_runtime_name(base) || matches_any(C_RUNTIME, base) || is_known(libraries, base))
            continue;
        const char *path = find_needed(libraries, module, output, name);
        ok = !path || add(libraries, path, error);
    }
    return ok;
}

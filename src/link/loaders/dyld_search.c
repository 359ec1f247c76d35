#include "link/loaders/dyld_search.h"

#include "base/path.h"
#include "base/str.h"

#define RPATH "@rpath/"
#define LOADER_PATH "@loader_path"
#define EXECUTABLE_PATH "@executable_path"

bool dyld_is_always_present(const char *name)
{
    /* Swift's runtime is asked for by @rpath, so that older systems can take a bundled one. */
    return matches_any("/usr/lib/* /System/* " RPATH "libswift*.dylib", name);
}

bool dyld_is_relative(const char *name)
{
    return starts_with(name, LOADER_PATH "/");
}

/* The stub of libc++.1.dylib is libc++.1.tbd, or only libc++.tbd. */
static const char *find_stub(struct library_search *search, const char *directory, const char *leaf)
{
    const int versioned = (int)(strlen(leaf) - (ends_with(leaf, ".dylib") ? strlen(".dylib") : 0));
    const int plain = (int)strcspn(leaf, ".");
    const char *found =
        find_in_target(search, directory, arena_format(search->arena, "%.*s.tbd", versioned, leaf));
    return found ? found
                 : find_in_target(search, directory,
                                  arena_format(search->arena, "%.*s.tbd", plain, leaf));
}

/* What follows `variable` in the path, or NULL if it does not begin with that. */
static const char *after_variable(const char *path, const char *variable)
{
    const char *rest = starts_with(path, variable) ? path + strlen(variable) : nullptr;
    return rest && (!rest[0] || rest[0] == '/') ? rest : nullptr;
}

/* `directory` is as `owner` spells it. dyld knows every image by its real path. */
static const char *find_from(struct library_search *search, const struct module *owner,
                             const char *directory, const char *name)
{
    const char *rest = after_variable(directory, LOADER_PATH);
    if (!rest && (rest = after_variable(directory, EXECUTABLE_PATH)))
        owner = search_program(search);
    if (++search->attempts > MOST_LOADER_ATTEMPTS || !owner)
        return nullptr;
    if (!rest)
        return find_in_target(search, directory, name);
    struct arena scratch = {};
    const char *origin = path_directory(&scratch, path_real(&scratch, owner->info.path));
    const char *found = find_in(search, arena_format(&scratch, "%s%s", origin, rest), name);
    arena_free_scratch(&scratch, search->arena);
    return found;
}

/* Each image's run paths, from the one that asks up to the program. */
static const char *find_by_rpath(struct library_search *search,
                                 const struct loaded_module *requester, const char *name)
{
    const char *found = nullptr;
    for (const struct loaded_module *each = requester; each && !found; each = each->parent) {
        const zti_strings paths = module_of(each)->linkage.run_paths;
        for (size_t i = 0; i < paths.count && !found && search->attempts <= MOST_LOADER_ATTEMPTS;
             i++)
            found = find_from(search, module_of(each), paths.items[i], name);
    }
    return found;
}

static const char *find_by_variable(struct library_search *search, const char *variable,
                                    const char *name)
{
    return find_in_list(search, getenv(variable), ":", find_in, name);
}

/* The part of a framework's path from its own folder on, or NULL. */
static const char *framework_part(const char *name)
{
    const char *start = strstr(name, ".framework/");
    while (start && start > name && start[-1] != '/')
        start--;
    return start;
}

const char *dyld_find(struct library_search *search, const struct loaded_module *requester,
                      const char *name)
{
    const char *leaf = path_base(name);
    const char *framework = framework_part(name);
    const char *found = framework ? find_by_variable(search, "DYLD_FRAMEWORK_PATH", framework)
                                  : find_by_variable(search, "DYLD_LIBRARY_PATH", leaf);
    found = found ? found : find_in_list(search, search->library_path, ":", find_in, leaf);
    if (found)
        return found;
    return starts_with(name, RPATH)
               ? find_by_rpath(search, requester, name + strlen(RPATH))
               : find_from(search, module_of(requester), path_directory(search->arena, name), leaf);
}

const char *dyld_find_in_system(struct library_search *search,
                                const struct loaded_module *requester, const char *name)
{
    const char *leaf = path_base(name);
    const bool is_systems = dyld_is_always_present(name);
    const char *found = name[0] == '/' && (is_systems || search->for_linker)
                            ? find_stub(search, path_directory(search->arena, name), leaf)
                            : nullptr;
    /* A link comes before the program and its run paths. */
    if (!found && search->for_linker)
        found = find_beside(search, module_of(requester), leaf);
    for (size_t i = 0;
         !found && (is_systems || search->for_linker) && i < search->files.first.count; i++) {
        const char *directory = search->files.first.items[i];
        found = find_in(search, directory, leaf);
        found = found ? found : find_stub(search, directory, leaf);
    }
    return found ? found : find_by_variable(search, "DYLD_FALLBACK_LIBRARY_PATH", leaf);
}

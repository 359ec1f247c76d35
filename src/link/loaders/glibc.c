/* glibc's ld.so. */
#include "base/path.h"
#include "base/str.h"
#include "format/format.h"
#include "input/choose_target.h"
#include "input/folder.h"
#include "input/system_directories.h"
#include "link/loaders/run_path.h"
#include "link/loaders/system_v.h"

#define HWCAPS "/glibc-hwcaps"

enum { MOST_LEVELS = 5, ENTRIES_PER_ATTEMPT = 4096 };

/* The folders of glibc-hwcaps, from level 1 up. */
static const char *const levels[][MOST_LEVELS] = {
    [X86_64] = {"x86-64-v2", "x86-64-v3", "x86-64-v4"},
    [POWERPC] = {"power9", "power10", "power11"},
    [S390X] = {"z13", "z14", "z15", "z16", "z17"},
};

static const char *look_in(struct library_search *search, const char *directory, const char *name)
{
    const zti_target *target = search->files.target;
    const size_t processor = target ? target->row->processor : COUNT_OF(levels);
    struct arena scratch = {};
    const char *found = nullptr;
    const char *folder = arena_format(&scratch, "%s" HWCAPS, directory);
    unsigned level = search->lacks_level ? search->lacks_level - 1 : MOST_LEVELS;
    if (processor >= COUNT_OF(levels) || !is_folder(folder))
        level = 0;
    for (; level && !found; level--) {
        const char *variant = levels[processor][level - 1];
        found = variant ? search_directory(search->arena, &search->files,
                                           arena_format(&scratch, "%s/%s", folder, variant), name)
                        : nullptr;
        search->best_level = found && level > search->best_level ? level : search->best_level;
    }
    arena_free_scratch(&scratch, search->arena);
    return found ? found : search_directory(search->arena, &search->files, directory, name);
}

static const char *find(struct library_search *search, const struct loaded_module *requester,
                        const char *name)
{
    const struct module *module = module_of(requester);
    search->look_in = search->for_linker || strchr(name, '/') ? nullptr : look_in;
    if (strchr(name, '/'))
        return find_by_path(search, module, name);
    const char *found = nullptr;
    const struct module *first = module;
    /* RPATH is inherited, and RUNPATH, which is not, turns it off. */
    for (const struct loaded_module *each = requester; each; each = each->parent) {
        first = module_of(each);
        if (!found && !module->linkage.runpath && !first->linkage.runpath)
            found = find_in_run_path(search, first, first->linkage.rpath, name);
    }
    found = found ? found : find_in_library_path(search, first, name);
    return found ? found : find_in_run_path(search, module, module->linkage.runpath, name);
}

/* glibc goes by the start of the path, so /usr/lib/x86_64-linux-gnu is a default one too. */
static bool is_default_directory(const struct library_search *search, const char *directory)
{
    const char *root = search->files.sysroot;
    return matches_any("/lib /lib/* /lib[36x]* /usr/lib /usr/lib/* /usr/lib[36x]*",
                       root && starts_with(directory, root) ? directory + strlen(root) : directory);
}

static const char *find_unless_default(struct library_search *search, const struct module *module,
                                       const char *directory, const char *name)
{
    return module->linkage.no_default_paths && is_default_directory(search, directory)
               ? nullptr
               : find_in(search, directory, name);
}

static const char *find_in_cache(struct library_search *search, const struct module *module,
                                 const char *name)
{
    const char *root = search->files.sysroot ? search->files.sysroot : "";
    const char *found = nullptr;
    const char *path = nullptr;
    search->attempts += search->cache.count / ENTRIES_PER_ATTEMPT;
    for (size_t next = 0; !found && ++search->attempts <= MOST_LOADER_ATTEMPTS &&
                          (path = loader_cache_next(&search->cache, name, &next));) {
        struct arena scratch = {};
        /* look_in chooses among the levels. */
        const char *variant = strstr(path, HWCAPS "/");
        const int length = (int)((variant ? variant : strrchr(path, '/')) - path);
        found = find_unless_default(
            search, module, arena_format(&scratch, "%s%.*s", root, length, path), path_base(path));
        arena_free_scratch(&scratch, search->arena);
    }
    return found;
}

/* The BSDs and Fuchsia are judged by these rules too, but not with another system's libraries. */
static bool is_for_other_system(const struct library_search *search, const struct module *module)
{
    zti_target host;
    return module->target.system != GLIBC && !search->files.sysroot &&
           target_from_host(&host, nullptr) && shows_other_system(&module->target, &host);
}

/* ld.so.conf counts for a linker, and for a system on which ldconfig has yet to run. */
static void list_system(struct library_search *search, const struct module *module)
{
    const char *root = search->files.sysroot;
    if (!search->for_linker)
        loader_cache_open(&search->cache, search->arena, root, module->target.row->big_endian);
    if (!search->cache.count)
        add_configured_directories(search->arena, root, &search->system_directories);
    add_default_directories(search->arena, root, search->files.target, &search->system_directories);
}

static const char *find_in_system_at_level(struct library_search *search,
                                           const struct module *module, const char *name)
{
    const string_vec *directories = &search->system_directories;
    if (!directories->count && !search->arena->failed)
        list_system(search, module);
    const char *found = search->cache.count ? find_in_cache(search, module, name) : nullptr;
    for (size_t i = 0; !found && i < directories->count; i++)
        found = find_unless_default(search, module, directories->items[i], name);
    return found;
}

static const char *find_in_system(struct library_search *search,
                                  const struct loaded_module *requester, const char *name)
{
    const struct module *module = module_of(requester);
    if (strchr(name, '/') || is_for_other_system(search, module))
        return nullptr;
    const char *found = find_in_system_at_level(search, module, name);
    if (found || !search->lacks_level)
        return found;
    /* A library that is built only for newer processors rules out the older ones. */
    const unsigned lacks_level = search->lacks_level;
    const unsigned best_level = search->best_level;
    search->lacks_level = 0;
    found = find(search, requester, name);
    found = found ? found : find_in_system_at_level(search, module, name);
    search->lacks_level = lacks_level;
    search->best_level = best_level;
    return found;
}

static bool accepts(const struct occurrence *definition, const struct occurrence *reference)
{
    const zti_typeinfo *offered = definition->record;
    const char *wanted = reference->record->version;
    if (!(offered->traits & ZTI_EXPORTED))
        return false;
    if (wanted)
        return !offered->version || equal(offered->version, wanted);
    /* What was linked before the library had versions gets the first, default or not. */
    const zti_strings versions = module_of(definition->loaded)->linkage.versions;
    return !(offered->traits & ZTI_OLD_VERSION) ||
           (versions.count && same(offered->version, versions.items[0]));
}

/* Before any symbol is bound, each version must be in the library that it was linked from. */
static bool lacks_version(const struct link_map *map, const zti_typeinfo *need)
{
    const struct loaded_module *library =
        need->version && need->library ? library_named(map, need->library) : nullptr;
    return library && module_of(library)->linkage.versions.count &&
           !defines_version(library, need->version);
}

static const struct occurrence *look_up(const struct link_map *map,
                                        const struct occurrence *reference)
{
    const bool finds_itself =
        is_own(reference->record) && module_of(reference->loaded)->linkage.symbolic;
    return finds_itself ? reference : system_v_bind(map, reference, accepts);
}

/* The first unique definition that any lookup finds is the only one, whatever the scope. */
static const struct occurrence *the_unique(const struct link_map *map,
                                           const struct occurrence *found)
{
    for (const struct occurrence *each = definitions_of(map, found->record->symbol); each;
         each = each->next)
        if ((each->record->traits & ZTI_UNIQUE) && !binds_locally(each)) {
            const struct occurrence *first = look_up(map, each);
            if (first->record->traits & ZTI_UNIQUE)
                return first;
        }
    return found;
}

static const struct occurrence *bind(const struct link_map *map, const struct occurrence *reference)
{
    if (is_own(reference->record) && binds_locally(reference))
        return reference;
    if (!is_own(reference->record) && lacks_version(map, reference->record))
        return nullptr;
    const struct occurrence *found = look_up(map, reference);
    return found && (found->record->traits & ZTI_UNIQUE) ? the_unique(map, found) : found;
}

const struct loader glibc_loader = {
    .name = "glibc",
    .systems = GLIBC,
    .find = find,
    .find_in_system = find_in_system,
    .bind = bind,
    .identity = system_v_identity,
    .binds_names = true,
    .explain_split = system_v_explain_split,
    .cures = &system_v_cures,
};

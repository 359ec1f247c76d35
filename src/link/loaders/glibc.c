/* glibc's ld.so. */
#include "base/str.h"
#include "input/system_directories.h"
#include "link/loaders/run_path.h"
#include "link/loaders/system_v.h"

static const char *find(struct library_search *search, const struct loaded_module *requester,
                        const char *name)
{
    const struct module *module = module_of(requester);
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

static const char *find_in_system(struct library_search *search,
                                  const struct loaded_module *requester, const char *name)
{
    string_vec *directories = &search->system_directories;
    if (strchr(name, '/'))
        return nullptr;
    if (!directories->count) {
        add_configured_directories(search->arena, search->files.sysroot, directories);
        add_default_directories(search->arena, search->files.sysroot, search->files.target,
                                directories);
    }
    const bool skips_defaults = module_of(requester)->linkage.no_default_paths;
    const char *found = nullptr;
    for (size_t i = 0; !found && i < directories->count; i++)
        if (!skips_defaults || !is_default_directory(search, directories->items[i]))
            found = find_in(search, directories->items[i], name);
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

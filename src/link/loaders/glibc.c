/* glibc's ld.so. */
#include "base/str.h"
#include "input/system_directories.h"
#include "link/loaders/run_path.h"
#include "link/loaders/system_v.h"

static const char *find(struct library_search *search, const struct loaded_module *requester,
                        const char *name)
{
    const struct module *module = module_of(requester);
    const char *found = find_by_path(search, module, name);
    if (found || strchr(name, '/'))
        return found;
    const struct module *first = module;
    /* RPATH is inherited, and RUNPATH, which is not, turns it off. */
    for (const struct loaded_module *each = requester; each; each = each->parent) {
        first = module_of(each);
        if (!found && !module->linkage.runpath && !first->linkage.runpath)
            found = find_in_run_path(search, first, first->linkage.rpath, name);
    }
    found = found ? found : find_in_run_path(search, first, search->library_path, name);
    return found ? found : find_in_run_path(search, module, module->linkage.runpath, name);
}

static const char *find_in_system(struct library_search *search,
                                  const struct loaded_module *requester, const char *name)
{
    string_vec *directories = &search->system_directories;
    if (strchr(name, '/') || module_of(requester)->linkage.no_default_paths)
        return NULL;
    if (!directories->count) {
        add_configured_directories(search->arena, search->files.sysroot, directories);
        add_default_directories(search->arena, search->files.sysroot, search->files.target,
                                directories);
    }
    return find_in_each(search, (zti_strings){directories->items, directories->count}, name);
}

static bool versions_agree(const struct link_map *map, const struct occurrence *definition,
                           const struct occurrence *reference)
{
    const char *offered = definition->record->version;
    const char *wanted = reference->record->version;
    if (wanted && offered)
        return equal(offered, wanted);
    /* An unversioned symbol will do, but the loader first checks that the version exists. */
    return !wanted || !module_of(definition->loaded)->linkage.versions.count ||
           names_has(&map->versions, wanted);
}

static bool offers_object(const struct link_map *map, const struct occurrence *definition,
                          const struct occurrence *reference)
{
    return (definition->record->traits & ZTI_EXPORTED) &&
           versions_agree(map, definition, reference);
}

static bool offers_name(const struct link_map *map, const struct occurrence *definition,
                        const struct occurrence *reference)
{
    return (definition->record->traits & (ZTI_EXPORTED | ZTI_NAME_INTERPOSABLE)) &&
           versions_agree(map, definition, reference);
}

static const struct occurrence *bind(const struct link_map *map, const struct occurrence *reference)
{
    if (!is_own(reference->record))
        return search_scopes(map, reference, offers_object);
    const struct occurrence *other =
        binds_locally(reference) ? NULL : search_scopes(map, reference, offers_object);
    return other ? other : reference;
}

static const struct occurrence *identity(const struct link_map *map, const struct occurrence *copy)
{
    const struct occurrence *object = bind(map, copy);
    const struct occurrence *name = object->record->traits & ZTI_NAME_INTERPOSABLE
                                        ? search_scopes(map, object, offers_name)
                                        : NULL;
    return name ? name : object;
}

const struct loader glibc_loader = {
    .name = "glibc",
    .systems = GLIBC,
    .find = find,
    .find_in_system = find_in_system,
    .bind = bind,
    .identity = identity,
    .explain_split = system_v_explain_split,
    .cures = &system_v_cures,
};

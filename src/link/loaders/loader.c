#include "link/loaders/loader.h"

#include "base/path.h"
#include "base/str.h"

static const struct loader *const loaders[] = {
    &glibc_loader, &musl_loader, &bionic_loader, &dyld_loader, &windows_loader,
};

const struct loader *loader_for(const zti_target *target)
{
    for (size_t i = 0; target && i < COUNT_OF(loaders); i++)
        if (loaders[i]->systems & target->system)
            return loaders[i];
    return &glibc_loader;
}

/* The loader is itself a library, and is where the program says. */
static const char *find_interpreter(struct library_search *search, const char *name)
{
    const char *path = search->root ? search->root->linkage.interpreter : nullptr;
    return path && equal(name, path_base(path))
               ? find_in_target(search, path_directory(search->arena, path), name)
               : nullptr;
}

const char *loader_find(const struct loader *loader, struct library_search *search,
                        const struct loaded_module *requester, const char *name)
{
    const struct module *module = module_of(requester);
    const char *found = find_interpreter(search, name);
    found = found ? found : loader->find(search, requester, name);
    const bool may_guess = !strchr(name, '/');
    if (!found && may_guess && search->for_linker)
        found = find_beside(search, module, name);
    if (!found && may_guess)
        found = find_in_each(search, search->files.first, name);
    if (!found)
        found = loader->find_in_system(search, requester, name);
    if (!found && may_guess && search->for_linker)
        found = find_in(
            search, arena_format(search->arena, "/usr/%s/lib", module->target.row->triple), name);
    return found;
}

#include "link/loaders/loader.h"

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

const char *loader_find(const struct loader *loader, struct library_search *search,
                        const struct loaded_module *requester, const char *name)
{
    const struct module *module = module_of(requester);
    const char *found = loader->find(search, requester, name);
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

#include "input/module.h"

#include "base/path.h"

const char *module_soname(const struct module *module)
{
    return module->linkage.soname ? module->linkage.soname : path_base(module->info.path);
}

const char *module_name(struct arena *arena, const struct module *module)
{
    const zti_module *info = &module->info;
    return info->member ? arena_format(arena, "%s(%s)", info->path, info->member)
                        : arena_copy(arena, info->path);
}

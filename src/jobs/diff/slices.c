#include "jobs/diff/slices.h"

#include "abi/apple.h"
#include "base/str.h"

static const char *arch_of(const struct module *module)
{
    const struct apple_arch *arch = !module->info.arch && module_has_contents(module)
                                        ? apple_arch_of(&module->target)
                                        : nullptr;
    return arch ? arch->name : module->info.arch;
}

bool is_in_slice(const struct module *module, const char *arch)
{
    return !arch || !arch_of(module) || equal(arch, arch_of(module));
}

const struct module *library_in_slice(const zti_file *file, const char *arch)
{
    const struct module *only = nullptr;
    for (size_t i = 0; i < file->modules.count; i++) {
        if (!is_in_slice(&file->modules.items[i], arch))
            continue;
        if (only)
            return nullptr;
        only = &file->modules.items[i];
    }
    return only && module_has_contents(only) && only->info.kind == ZTI_MODULE_LIBRARY ? only
                                                                                      : nullptr;
}

void list_slices(const zti_file *const files[2], struct slices slices[2])
{
    bool has_slices = false;
    for (size_t side = 0; side < 2; side++) {
        slices[side].count = 0;
        for (size_t i = 0; i < files[side]->modules.count; i++) {
            const struct module *module = &files[side]->modules.items[i];
            has_slices |= module->info.arch != nullptr;
            add_slice(&slices[side], arch_of(module));
        }
    }
    if (!has_slices)
        slices[0].count = slices[1].count = 0;
}

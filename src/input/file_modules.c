#include "input/file_modules.h"

const zti_module *zti_file_module(const zti_file *file, size_t index)
{
    return index < file->modules.count ? &file->modules.items[index].info : nullptr;
}

const zti_target *file_target(const zti_file *file)
{
    const zti_target *best = nullptr;
    for (size_t i = 0; i < file->modules.count && (!best || best->assumed_glibc); i++) {
        const struct module *module = &file->modules.items[i];
        if (module_has_contents(module) && (!best || !module->target.assumed_glibc))
            best = &module->target;
    }
    return best;
}

void zti_file_free(zti_file *file)
{
    if (!file)
        return;
    for (size_t i = 0; i < file->modules.count; i++)
        module_free(&file->modules.items[i]);
    for (size_t i = 0; i < file->sources.count; i++)
        source_close(&file->sources.items[i]);
    free(file->modules.items);
    free(file->sources.items);
    arena_free(&file->arena);
    free(file);
}

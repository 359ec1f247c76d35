#include "jobs/verify/provider.h"

#include "abi/apple.h"
#include "base/str.h"
#include "link/loaders/loader.h"
#include "toolchain/driver.h"

enum { MOST_DEPENDENCIES_TRIED = 16 };

static bool defines_int(const zti_file *file)
{
    for (size_t i = 0; i < file->modules.count; i++)
        for (size_t j = 0; j < file->modules.items[i].records.count; j++) {
            const zti_typeinfo *record = &file->modules.items[i].records.items[j];
            if (is_own(record) && (record->traits & ZTI_EXPORTED) && equal(record->symbol, "_ZTIi"))
                return true;
        }
    return false;
}

const char *find_providing_dependency(struct arena *arena, const zti_file *file,
                                      const char *sysroot, unsigned read_flags)
{
    const char *provider = nullptr;
    const char *by_name = nullptr;
    size_t tried = 0;
    for (size_t i = 0; !provider && i < file->modules.count; i++) {
        const struct module *module = &file->modules.items[i];
        const struct apple_arch *arch = apple_arch_of(&module->target);
        struct library_search search = {
            arena, {sysroot, .target = &module->target}, .for_linker = true};
        for (size_t j = 0;
             !provider && j < module->linkage.dependency_count && tried < MOST_DEPENDENCIES_TRIED;
             j++) {
            const char *name = module->linkage.dependencies[j].name;
            if (!is_runtime_name(name) &&
                module->linkage.dependency_count > MOST_DEPENDENCIES_TRIED)
                continue;
            tried++;
            const char *path = loader_find(loader_for(&module->target), &search,
                                           &(struct loaded_module){module}, name);
            zti_file *dependency =
                path ? file_read(path,
                                 (struct read_options){DEPTH_FUNDAMENTAL, read_flags | READ_REGULAR,
                                                       arch ? arch->name : nullptr},
                                 nullptr, nullptr)
                     : nullptr;
            if (dependency && defines_int(dependency))
                provider = path;
            else if (!dependency && is_runtime_name(name))
                by_name = arena_copy(arena, name);
            zti_file_free(dependency);
        }
        library_search_free(&search);
    }
    return provider ? provider : by_name;
}

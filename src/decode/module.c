#include "decode/module.h"

#include "base/path.h"
#include "base/str.h"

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

bool module_list_vtables(struct module *module, zti_error *error)
{
    if (!VEC_RESERVE(&module->vtables, module->vtable_symbols.count))
        return no_memory(error);
    for (size_t i = module->vtables.count; i < module->vtable_symbols.count; i++) {
        const zti_typeinfo *head = &module->vtable_symbols.items[i];
        const zti_vtable_kind kind = starts_with(head->symbol, "_ZTT")   ? ZTI_VTT
                                     : starts_with(head->symbol, "_ZTC") ? ZTI_CONSTRUCTION_VTABLE
                                                                         : ZTI_VTABLE;
        module->vtables.items[module->vtables.count++] = (struct vtable){{*head, kind}};
    }
    return true;
}

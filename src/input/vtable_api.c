/* The public calls on a module's vtables. decode/vtable finds and reads them. */
#include "decode/module.h"

const char *zti_vtable_kind_name(zti_vtable_kind kind)
{
    static const char *const names[] = {"vtable", "construction-vtable", "vtt"};
    return (size_t)kind < COUNT_OF(names) ? names[kind] : nullptr;
}

const char *zti_role_name(zti_role role)
{
    static const char *const names[] = {"offset", "offset-to-top", "rtti", "function", "vptr"};
    return (size_t)role < COUNT_OF(names) ? names[role] : nullptr;
}

const zti_vtable *zti_module_vtable(const zti_module *module, size_t index)
{
    const struct module *whole = (const struct module *)module;
    return index < whole->vtables.count ? &whole->vtables.items[index].info : nullptr;
}

const zti_entry *zti_vtable_entry(const zti_vtable *vtable, size_t index)
{
    return index < vtable->entry_count ? &((const struct vtable *)vtable)->entries[index] : nullptr;
}

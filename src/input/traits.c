#include "input/traits.h"

#include "abi/layout.h"
#include "abi/name_traits.h"

static bool has_usual_vptr(const struct module *module, const zti_typeinfo *record)
{
    return record->vptr.symbol && record->vptr.offset == target_vptr_offset(&module->target) &&
           kind_of_vtable(record->vptr.symbol) != ZTI_KIND_UNKNOWN;
}

void publish_traits(struct module *module)
{
    for (size_t i = 0; i < module->records.count; i++) {
        zti_typeinfo *record = &module->records.items[i];
        record->traits |= traits_of_type(record);
        if (module_has_contents(module) && is_own(record) && !has_usual_vptr(module, record))
            record->traits |= ZTI_ODD_VPTR;
    }
}

/* What to call a vtable, for a person. */
#ifndef ZTI_TOOL_VTABLE_NAMES_H
#define ZTI_TOOL_VTABLE_NAMES_H

#include <zti/zti.h>

/* Such as "vtable for B", or with `type_only`, "B". To be freed. */
char *spell_vtable(const zti_vtable *vtable, bool type_only);

#endif

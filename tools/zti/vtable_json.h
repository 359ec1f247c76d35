/* A vtable as JSON, in a list that is open. */
#ifndef ZTI_TOOL_VTABLE_JSON_H
#define ZTI_TOOL_VTABLE_JSON_H

#include <zti/zti.h>

/* `portable` is for a baseline, which has no paths or addresses. */
void print_vtable_json(const zti_module *module, const zti_vtable *vtable, bool portable);

#endif

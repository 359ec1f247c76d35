/* Vtables as text. */
#ifndef ZTI_TOOL_NM_VTABLE_H
#define ZTI_TOOL_NM_VTABLE_H

#include "arguments.h"

/* Each in nm's columns, and with -l, its entries. */
void print_vtables(const struct arguments *arguments, const zti_module *module,
                   const zti_typeinfo *const *heads, size_t count);

/* For each of the module's type_info, the vtable of that class or NULL. To be freed. */
const zti_vtable **vtables_by_class(const zti_module *module);

/* The line that -l gives a class for its vtable. */
void print_vtable_place(const zti_vtable *vtable);

#endif

/* One entry in nm's columns, and what -l adds for a type_info. */
#ifndef ZTI_TOOL_NM_ENTRY_H
#define ZTI_TOOL_NM_ENTRY_H

#include "arguments.h"

/* `name` is shown in place of the symbol, unless it is NULL. */
void print_entry(const struct arguments *arguments, const zti_module *module,
                 const zti_typeinfo *record, const char *name);

/* Says why a record has no contents. False, and silent, if it has. */
bool print_absence(const zti_typeinfo *record);

/* ", 24 bytes, no symbol" and the like. */
void print_size_and_linkage(const zti_typeinfo *record);

void print_decoding(const zti_typeinfo *record);

#endif

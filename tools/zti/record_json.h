/* Type_info records as JSON, in a list that is open. */
#ifndef ZTI_TOOL_RECORD_JSON_H
#define ZTI_TOOL_RECORD_JSON_H

#include "json.h"

/* The fields that vtables have too. */
void put_linkage(json_object *object, const zti_typeinfo *record);

void print_typeinfos_json(const zti_module *module, const zti_typeinfo *const *records,
                          size_t count);

/* For a baseline: without its address and file, and with all else that diff compares. */
void print_portable_typeinfo(const zti_module *module, const zti_typeinfo *record);

#endif

/*
 * A JSON document, a member or an element at a time. json-c parses each of them; its tree of a
 * whole large document would take thirty times the memory of the text.
 */
#ifndef ZTI_TEXT_JSON_WALK_H
#define ZTI_TEXT_JSON_WALK_H

#include "base/error.h"
#include "base/span.h"

#include <json-c/json_object.h>

/*
 * Gets each member of the top object, but of an array first NULL and then each element. `value`
 * is only lent.
 */
typedef bool json_visitor(void *context, const char *key, json_object *value, zti_error *error);

/* An error names the line. */
bool json_walk(struct span text, json_visitor *visit, void *context, zti_error *error);

#endif

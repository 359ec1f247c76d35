/* The YAML of stubs up to version 4, lifted to the tree that version 5's JSON is parsed into. */
#ifndef ZTI_FORMAT_MACHO_STUB_YAML_H
#define ZTI_FORMAT_MACHO_STUB_YAML_H

#include "base/error.h"
#include "base/span.h"

#include <json-c/json_object.h>

enum { DEEPEST_STUB = 16 };

/* An array of the documents, with a string for each scalar, or NULL. */
json_object *parse_yaml(struct span text, zti_error *error);

#endif

/* The fields of a JSON record. One of the wrong type is noted, and reads as absent. */
#ifndef ZTI_TEXT_JSON_FIELDS_H
#define ZTI_TEXT_JSON_FIELDS_H

#include "base/arena.h"

#include <json-c/json_object.h>

struct fields {
    struct arena *arena;
    const char *bad_key; /* the first that was wrong, or that was needed and is missing */
};

/* Notes the key unless `is_sound`. */
void require_field(struct fields *fields, const char *key, bool is_sound);

bool has_field(json_object *record, const char *key);

/* NULL if absent. */
json_object *field_of(struct fields *fields, json_object *record, const char *key, json_type type);

/* A copy, with the \xNN that zti writes for unprintable bytes undone. NULL if absent. */
const char *text_field(struct fields *fields, json_object *record, const char *key);

/* 0 if absent. */
int64_t signed_field(struct fields *fields, json_object *record, const char *key);
uint64_t number_field(struct fields *fields, json_object *record, const char *key);
bool flag_field(struct fields *fields, json_object *record, const char *key);

/* The value for which `name_of` gives this field's text; it gives NULL past the last. 0 if absent.
 */
int named_field(struct fields *fields, json_object *record, const char *key,
                const char *(*name_of)(int));

#endif

/* One JSON document on standard output, a record at a time, so a long list takes no memory. */
#ifndef ZTI_TOOL_JSON_H
#define ZTI_TOOL_JSON_H

#include <json-c/json_object.h>
#include <zti/zti.h>

void document_open();
void document_close();

/* These two take over their argument. */
void document_add_fields(json_object *record);
void list_add(json_object *item);

/*
 * Fields that many records end with are serialised once, to a string that the caller frees. Both
 * take over their record, which may not be empty.
 */
char *serialise_fields(json_object *record);
void list_add_with(json_object *item, const char *fields);

void list_open(const char *key);
void list_close();

/* Keys are constants. NULL text is JSON's null. */
json_object *record_new();
void put_text(json_object *record, const char *key, const char *text);
void put_optional(json_object *record, const char *key, const char *text); /* nothing, for NULL */
void put_number(json_object *record, const char *key, uint64_t number);
void put_signed(json_object *record, const char *key, int64_t number);
void put_flag(json_object *record, const char *key, bool flag);
void put_texts(json_object *record, const char *key, zti_strings texts);

/* For a record that is printed again and again, which saves building it. Neither takes NULL. */
void set_text(json_object *record, const char *key, const char *text);
void set_number(json_object *record, const char *key, uint64_t number);

/* An array of records within a record. */
json_object *put_array(json_object *record, const char *key);
json_object *append_record(json_object *array);

/* The strings up to a NULL. */
zti_strings until_null(const char *const *texts);

#endif

#include "json.h"

#include "terminal.h"

#include <errno.h>
#include <string.h>

static bool list_is_empty;

static const char *serialise(json_object *value, size_t *length)
{
    errno = 0;
    const char *text =
        json_object_to_json_string_length(value, JSON_C_TO_STRING_NOSLASHESCAPE, length);
    /* json-c carries on after some failed allocations, and leaves text out. */
    if (!text || errno == ENOMEM)
        must(nullptr);
    return text;
}

void document_open()
{
    progress_clear();
    fputs("{\"schema\": 1", stdout);
}

void document_close()
{
    fputs("}\n", stdout);
}

void document_add_fields(json_object *record)
{
    size_t length = 0;
    const char *text = serialise(record, &length);
    printf(",\n%.*s", (int)length - 2, text + 1);
    json_object_put(record);
}

void list_open(const char *key)
{
    printf(",\n\"%s\": [", key);
    list_is_empty = true;
}

char *serialise_fields(json_object *record)
{
    size_t length = 0;
    char *fields = must(strdup(serialise(record, &length)));
    fields[0] = ',';
    json_object_put(record);
    return fields;
}

void list_add(json_object *item)
{
    list_add_with(item, nullptr);
}

void list_add_with(json_object *item, const char *fields)
{
    size_t length = 0;
    const char *text = serialise(item, &length);
    fputs(list_is_empty ? "\n" : ",\n", stdout);
    fwrite(text, 1, fields ? length - strlen("}") : length, stdout);
    if (fields)
        fputs(fields, stdout);
    list_is_empty = false;
    json_object_put(item);
}

void list_close()
{
    fputs(list_is_empty ? "]" : "\n]", stdout);
}

json_object *record_new()
{
    return must(json_object_new_object());
}

static json_object *put(json_object *record, const char *key, json_object *value)
{
    if (json_object_object_add_ex(
            record, key, value, JSON_C_OBJECT_ADD_KEY_IS_NEW | JSON_C_OBJECT_KEY_IS_CONSTANT) != 0)
        must(nullptr);
    return value;
}

static json_object *append(json_object *array, json_object *value)
{
    if (json_object_array_add(array, value) != 0)
        must(nullptr);
    return value;
}

/* json-c passes invalid UTF-8 through, so the text is made safe first. */
static json_object *string_new(const char *text)
{
    return must(json_object_new_string(shown(text)));
}

void put_text(json_object *record, const char *key, const char *text)
{
    put(record, key, text ? string_new(text) : nullptr);
}

void put_optional(json_object *record, const char *key, const char *text)
{
    if (text)
        put_text(record, key, text);
}

void put_number(json_object *record, const char *key, uint64_t number)
{
    put(record, key, must(json_object_new_uint64(number)));
}

void set_text(json_object *record, const char *key, const char *text)
{
    json_object *value = json_object_object_get(record, key);
    if (!value)
        put_text(record, key, text);
    else if (!json_object_set_string(value, shown(text)))
        must(nullptr);
}

void set_number(json_object *record, const char *key, uint64_t number)
{
    if (!json_object_set_uint64(json_object_object_get(record, key), number))
        put_number(record, key, number);
}

void put_signed(json_object *record, const char *key, int64_t number)
{
    put(record, key, must(json_object_new_int64(number)));
}

void put_flag(json_object *record, const char *key, bool flag)
{
    put(record, key, must(json_object_new_boolean(flag)));
}

json_object *put_array(json_object *record, const char *key)
{
    return put(record, key, must(json_object_new_array()));
}

json_object *append_record(json_object *array)
{
    return append(array, record_new());
}

void put_texts(json_object *record, const char *key, zti_strings texts)
{
    json_object *array = put_array(record, key);
    for (size_t i = 0; i < texts.count; i++)
        append(array, string_new(texts.items[i]));
}

zti_strings until_null(const char *const *texts)
{
    size_t count = 0;
    while (texts[count])
        count++;
    return (zti_strings){texts, count};
}

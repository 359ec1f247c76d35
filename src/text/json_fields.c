#include "text/json_fields.h"

#include "base/str.h"

#include <stdlib.h>

void require_field(struct fields *fields, const char *key, bool is_sound)
{
    if (!is_sound && !fields->bad_key)
        fields->bad_key = key;
}

bool has_field(json_object *record, const char *key)
{
    return json_object_object_get_ex(record, key, nullptr);
}

json_object *field_of(struct fields *fields, json_object *record, const char *key, json_type type)
{
    json_object *value = json_object_object_get(record, key);
    require_field(fields, key, !value || json_object_is_type(value, type));
    return json_object_is_type(value, type) ? value : nullptr;
}

/* The byte that `text` starts with an escape for, or 0. */
static char escaped_byte(const char *text)
{
    if (text[0] != '\\' || text[1] != 'x' || !is_hex_digit(text[2]) || !is_hex_digit(text[3]))
        return '\0';
    const unsigned long byte = strtoul((char[]){text[2], text[3], '\0'}, nullptr, 16);
    return (char)(byte < ' ' || byte > '~' ? byte : 0);
}

const char *text_field(struct fields *fields, json_object *record, const char *key)
{
    json_object *value = field_of(fields, record, key, json_type_string);
    const char *text = value ? json_object_get_string(value) : nullptr;
    if (!text || !strchr(text, '\\'))
        return text ? arena_copy(fields->arena, text) : nullptr;
    char *copy = arena_array(fields->arena, strlen(text) + 1, 1);
    size_t length = 0;
    while (copy && *text) {
        const char byte = escaped_byte(text);
        copy[length++] = (char)(byte ? byte : *text);
        text += byte ? strlen("\\xNN") : 1;
    }
    if (copy)
        copy[length] = '\0';
    return copy ? copy : "";
}

int64_t signed_field(struct fields *fields, json_object *record, const char *key)
{
    return json_object_get_int64(field_of(fields, record, key, json_type_int));
}

uint64_t number_field(struct fields *fields, json_object *record, const char *key)
{
    return json_object_get_uint64(field_of(fields, record, key, json_type_int));
}

bool flag_field(struct fields *fields, json_object *record, const char *key)
{
    return json_object_get_boolean(field_of(fields, record, key, json_type_boolean));
}

int named_field(struct fields *fields, json_object *record, const char *key,
                const char *(*name_of)(int))
{
    json_object *value = field_of(fields, record, key, json_type_string);
    for (int i = 0; value && name_of(i); i++)
        if (equal(name_of(i), json_object_get_string(value)))
            return i;
    require_field(fields, key, !value);
    return 0;
}

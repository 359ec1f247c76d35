#include "text/json_walk.h"

#include "base/str.h"

#include <json-c/json_tokener.h>
#include <stdio.h>

enum { LARGEST_VALUE_MIB = 16 };

struct walk {
    struct span rest;
    json_tokener *tokener;
    json_visitor *visit;
    void *context;
    zti_error *error;
};

static bool take_mark(struct walk *walk, const char *mark)
{
    /* JSON has no comments, but a file that is kept under version control gets them. */
    for (struct span line; walk->rest = trim(walk->rest),
                           span_starts(walk->rest, "#") || span_starts(walk->rest, "//");)
        next_field(&walk->rest, "\r\n", &line);
    const bool found = span_starts(walk->rest, mark);
    walk->rest = span_from(walk->rest, found);
    return found;
}

static bool need_mark(struct walk *walk, const char *mark)
{
    return take_mark(walk, mark) ||
           (walk->rest.size ? bad_input(walk->error, "damaged JSON: expected '%s'", mark)
                            : bad_input(walk->error, "the JSON is cut short"));
}

static bool take_value(struct walk *walk, json_object **value)
{
    const struct span text = span_upto(walk->rest, (size_t)LARGEST_VALUE_MIB << 20);
    json_tokener_reset(walk->tokener);
    *value = json_tokener_parse_ex(walk->tokener, text.data, (int)text.size);
    const enum json_tokener_error status = json_tokener_get_error(walk->tokener);
    if (status == json_tokener_continue && text.size < walk->rest.size)
        return bad_input(walk->error, "a record of more than %d MiB, the limit", LARGEST_VALUE_MIB);
    walk->rest = span_from(walk->rest, json_tokener_get_parse_end(walk->tokener));
    if (status == json_tokener_continue)
        return bad_input(walk->error, "the JSON is cut short");
    return status == json_tokener_success ||
           bad_input(walk->error, "damaged JSON: %s", json_tokener_error_desc(status));
}

static bool visit_value(struct walk *walk, const char *key)
{
    json_object *value = NULL;
    const bool ok = take_value(walk, &value) &&
                    (value || bad_input(walk->error, "'%.80s' holds a null", key)) &&
                    walk->visit(walk->context, key, value, walk->error);
    json_object_put(value);
    return ok;
}

static bool walk_array(struct walk *walk, const char *key)
{
    bool ok = walk->visit(walk->context, key, NULL, walk->error);
    /* Whoever deletes the last line of an array leaves a comma behind. */
    while (ok && !take_mark(walk, "]")) {
        ok = visit_value(walk, key);
        if (ok && !take_mark(walk, ","))
            return need_mark(walk, "]");
    }
    return ok;
}

static bool walk_member(struct walk *walk)
{
    json_object *key = NULL;
    bool ok = take_value(walk, &key) &&
              (json_object_is_type(key, json_type_string) ||
               bad_input(walk->error, "damaged JSON: expected a key")) &&
              need_mark(walk, ":");
    if (ok)
        ok = (take_mark(walk, "[") ? walk_array : visit_value)(walk, json_object_get_string(key));
    json_object_put(key);
    return ok;
}

static bool walk_document(struct walk *walk)
{
    bool ok = need_mark(walk, "{") && walk_member(walk);
    while (ok && take_mark(walk, ","))
        ok = walk_member(walk);
    return ok && need_mark(walk, "}") &&
           (!walk->rest.size || bad_input(walk->error, "more text follows the JSON"));
}

bool json_walk(struct span text, json_visitor *visit, void *context, zti_error *error)
{
    struct walk walk = {text, json_tokener_new(), visit, context, error};
    if (!walk.tokener)
        return no_memory(error);
    const bool ok = walk_document(&walk);
    json_tokener_free(walk.tokener);
    if (ok)
        return true;
    size_t line = 1;
    const size_t end = walk.rest.size ? (size_t)(walk.rest.data - text.data) : text.size;
    for (size_t i = 0; i < end; i++)
        line += text.data[i] == '\n';
    char place[sizeof "line 18446744073709551615"];
    snprintf(place, sizeof place, "line %zu", line);
    return fail_in(error, place);
}

#include "text/json_walk.h"

#include "base/str.h"

#include <json-c/json_tokener.h>
#include <stdio.h>

enum { LARGEST_VALUE_MIB = 16, MOST_CONTAINERS = 1 << 18, PIECE = 64 << 10 };

struct walk {
    struct span rest;
    json_tokener *tokener;
    json_visitor *visit;
    void *context;
    zti_error *error;
};

static void skip_blanks(struct walk *walk)
{
    /* JSON has no comments, but a file that is kept under version control gets them. */
    for (struct span line; walk->rest = trim(walk->rest),
                           span_starts(walk->rest, "#") || span_starts(walk->rest, "//");)
        next_field(&walk->rest, "\r\n", &line);
}

static bool take_mark(struct walk *walk, const char *mark)
{
    skip_blanks(walk);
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

static size_t count_containers(struct span text)
{
    size_t count = 0;
    for (size_t i = 0; i < text.size; i++)
        count += text.data[i] == '{' || text.data[i] == '[';
    return count;
}

/* json-c is fed a piece at a time, so that a value is refused before it has taken much memory. */
static bool take_value(struct walk *walk, json_object **value)
{
    enum json_tokener_error status = json_tokener_continue;
    json_tokener_reset(walk->tokener);
    for (size_t size = 0, containers = 0; status == json_tokener_continue; size += PIECE) {
        const struct span piece = span_upto(walk->rest, PIECE);
        if (!piece.size)
            return bad_input(walk->error, "the JSON is cut short");
        if (size >> 20 >= LARGEST_VALUE_MIB || containers > MOST_CONTAINERS)
            return bad_input(walk->error, "a record past the limit of %d MiB or %d entries",
                             LARGEST_VALUE_MIB, MOST_CONTAINERS);
        *value = json_tokener_parse_ex(walk->tokener, piece.data, (int)piece.size);
        status = json_tokener_get_error(walk->tokener);
        containers += status == json_tokener_continue ? count_containers(piece) : 0;
        walk->rest = span_from(walk->rest, json_tokener_get_parse_end(walk->tokener));
    }
    if (status != json_tokener_success)
        return bad_input(walk->error, "damaged JSON: %s", json_tokener_error_desc(status));
    /* json-c has no status for a failed allocation, and gives a null. */
    return *value || no_memory(walk->error);
}

static bool visit_value(struct walk *walk, const char *key)
{
    json_object *value = nullptr;
    if (take_mark(walk, "null"))
        return bad_input(walk->error, "'%.80s' holds a null", key);
    const bool ok = take_value(walk, &value) && walk->visit(walk->context, key, value, walk->error);
    json_object_put(value);
    return ok;
}

static bool walk_array(struct walk *walk, const char *key)
{
    bool ok = walk->visit(walk->context, key, nullptr, walk->error);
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
    json_object *key = nullptr;
    skip_blanks(walk);
    if (walk->rest.size && !span_starts(walk->rest, "\""))
        return bad_input(walk->error, "damaged JSON: expected a key");
    bool ok = take_value(walk, &key) && need_mark(walk, ":");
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

#include "format/macho/stub_yaml.h"

#include <yaml.h>

struct builder {
    json_object *open[DEEPEST_STUB]; /* the collections that have not ended */
    size_t depth;
    json_object *key; /* whose value comes next */
    bool is_closed;   /* the last document ended with "..." */
    zti_error *error;
};

/* Takes over `value`, which is NULL if memory ran out. */
static bool add(struct builder *builder, json_object *value)
{
    json_object *parent = builder->open[builder->depth - 1];
    const bool is_list = json_object_is_type(parent, json_type_array);
    if (!value)
        return no_memory(builder->error);
    if (!is_list && !builder->key) {
        builder->key = value;
        return json_object_is_type(value, json_type_string) ||
               bad_input(builder->error, "damaged stub: a key is not text");
    }
    const int status =
        is_list ? json_object_array_add(parent, value)
                : json_object_object_add(parent, json_object_get_string(builder->key), value);
    json_object_put(builder->key);
    builder->key = nullptr;
    if (status)
        json_object_put(value);
    return !status || no_memory(builder->error);
}

static bool begin(struct builder *builder, json_object *collection)
{
    if (!add(builder, collection))
        return false;
    if (builder->depth == DEEPEST_STUB)
        return bad_input(builder->error, "a stub nested past the limit of %d", DEEPEST_STUB);
    builder->open[builder->depth++] = collection;
    return true;
}

static bool take_event(struct builder *builder, const yaml_event_t *event)
{
    switch (event->type) {
    case YAML_SCALAR_EVENT:
        return add(builder, json_object_new_string((const char *)event->data.scalar.value));
    case YAML_SEQUENCE_START_EVENT:
        return begin(builder, json_object_new_array());
    case YAML_MAPPING_START_EVENT:
        return begin(builder, json_object_new_object());
    case YAML_SEQUENCE_END_EVENT:
    case YAML_MAPPING_END_EVENT:
        builder->depth--;
        return true;
    case YAML_DOCUMENT_END_EVENT:
        builder->is_closed = !event->data.document_end.implicit;
        return true;
    case YAML_STREAM_END_EVENT:
        /* YAML that is cut at the end of a line is still YAML. Linkers ask for this mark too. */
        return builder->is_closed ||
               bad_input(builder->error, "truncated stub: it does not end with '...'");
    case YAML_ALIAS_EVENT:
        return bad_input(builder->error, "damaged stub: it has an alias, which no linker reads");
    default:
        return true;
    }
}

static bool take_events(struct builder *builder, yaml_parser_t *parser)
{
    bool ok = true;
    for (bool is_over = false; ok && !is_over;) {
        yaml_event_t event;
        if (!yaml_parser_parse(parser, &event))
            return parser->problem ? bad_input(builder->error, "damaged stub: line %zu: %s",
                                               parser->problem_mark.line + 1, parser->problem)
                                   : no_memory(builder->error);
        is_over = event.type == YAML_STREAM_END_EVENT;
        ok = take_event(builder, &event);
        yaml_event_delete(&event);
    }
    return ok;
}

json_object *parse_yaml(struct span text, zti_error *error)
{
    struct builder builder = {{json_object_new_array()}, 1, .error = error};
    yaml_parser_t parser;
    bool ok = (builder.open[0] && yaml_parser_initialize(&parser)) || no_memory(error);
    if (ok) {
        yaml_parser_set_input_string(&parser, (const unsigned char *)text.data, text.size);
        ok = take_events(&builder, &parser);
        yaml_parser_delete(&parser);
    }
    json_object_put(builder.key);
    if (ok)
        return builder.open[0];
    json_object_put(builder.open[0]);
    return nullptr;
}

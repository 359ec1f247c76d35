/* From a selection of types to records, and from those to one of the output forms. */
#include "abi/layout.h"
#include "abi/set.h"
#include "base/str.h"
#include "format/format.h"
#include "format/write_archive.h"
#include "jobs/emit/emit_text.h"
#include "jobs/emit/lower.h"

struct emission {
    const zti_target *target;
    const zti_emit_options *options;
    struct arena *arena;
    const zti_typeinfo *records;
    size_t count;
    struct buffer out;
};

static bool write_object(struct emission *emission, const zti_typeinfo *records, size_t count,
                         struct object *object, struct buffer *out, zti_error *error)
{
    *object =
        (struct object){emission->target, .strong = emission->options->strong,
                        .hidden = emission->options->hidden, .unique = emission->options->unique};
    return lower_records(emission->arena, records, count, object, error) &&
           format_of_target(emission->target)->write(out, object, error);
}

static bool make_member(struct emission *emission, const zti_typeinfo *records,
                        struct new_member *member, zti_error *error)
{
    struct arena *arena = emission->arena;
    const char **symbols = arena_array(arena, 2 * (size_t)FORM_COUNT, sizeof *symbols);
    struct object object;
    struct buffer bytes = {};
    const bool ok = (symbols || no_memory(error)) &&
                    write_object(emission, records, FORM_COUNT, &object, &bytes, error);
    const char *prefix = symbol_prefix_of(emission->target);
    for (size_t i = 0; ok && i < object.definition_count; i++)
        symbols[i] = arena_format(arena, "%s%s", prefix, object.definitions[i].symbol);
    if (ok)
        *member = (struct new_member){arena_format(arena, "rtti-%s.o", records->name),
                                      {arena_copy_n(arena, bytes.items, bytes.count), bytes.count},
                                      {symbols, object.definition_count}};
    free(bytes.items);
    return ok && arena_ok(arena, error);
}

/* A member for each type, so that a link takes only what it uses. */
static bool write_archive(struct emission *emission, zti_error *error)
{
    const size_t count = emission->count / FORM_COUNT;
    struct new_member *members = arena_array(emission->arena, count, sizeof *members);
    if (!members)
        return no_memory(error);
    for (size_t i = 0; i < count; i++)
        if (!make_member(emission, &emission->records[i * FORM_COUNT], &members[i], error))
            return false;
    const struct format *format = format_of_target(emission->target);
    (format->write_archive ? format->write_archive : archive_write)(&emission->out, members, count);
    return true;
}

static bool write_format(struct emission *emission, zti_error *error)
{
    const zti_emit_options *options = emission->options;
    struct buffer *out = &emission->out;
    switch (options->format) {
    case ZTI_FORMAT_OBJECT:
        return write_object(emission, emission->records, emission->count, &(struct object){}, out,
                            error);
    case ZTI_FORMAT_ARCHIVE:
        return write_archive(emission, error);
    case ZTI_FORMAT_C:
        write_c(out, emission->target, emission->records, emission->count, options);
        return true;
    case ZTI_FORMAT_VERSION_SCRIPT:
        write_version_script(out, emission->records, emission->count, options->version_node);
        return true;
    case ZTI_FORMAT_LIST:
        write_list(out, emission->records, emission->count);
        return true;
    }
    return bad_argument(error, "unknown output format %d", (int)options->format);
}

static bool check_options(const zti_target *target, const zti_emit_options *options,
                          zti_error *error)
{
    const bool is_binary = !is_text_format(options->format);
    const bool is_c = options->format == ZTI_FORMAT_C;
    const char *refusal = zti_target_describe(target).no_object;
    /* C is the way out only where the object's format is the obstacle. */
    if (refusal && (is_binary || (is_c && format_of_target(target)->write)))
        return bad_argument(error, "cannot write for %s: %s", target->triple, refusal);
    if ((options->strong || options->hidden) && !is_binary && !is_c)
        return bad_argument(error,
                            "a version script or a list has no binding or visibility to set");
    const char *node = options->version_node;
    if (node && options->format != ZTI_FORMAT_VERSION_SCRIPT)
        return bad_argument(error, "a version node belongs in a version script (.map)");
    for (size_t i = 0; node && (i == 0 || node[i]); i++)
        if (!(is_identifier_char(node[i]) || node[i] == '.') || is_digit(node[0]))
            return bad_argument(error, "'%.200s' is not a name for a version node", node);
    return true;
}

static bool make_records(struct emission *emission, const struct type_set *set, zti_error *error)
{
    const string_vec *codes = &set->codes.list;
    zti_typeinfo *records =
        arena_array(emission->arena, codes->count * FORM_COUNT, sizeof *records);
    for (size_t i = 0; records && i < codes->count; i++)
        for (enum form form = FORM_PLAIN; form < FORM_COUNT; form++)
            records[emission->count++] =
                fundamental_record(emission->arena, emission->target, codes->items[i], form);
    emission->records = records;
    return arena_ok(emission->arena, error);
}

void *zti_emit(const zti_target *target, const zti_emit_options *options, size_t *size,
               zti_error *error)
{
    struct type_set set = {};
    struct emission emission = {.target = target, .options = options, .arena = &set.arena};
    const bool ok = check_options(target, options, error) &&
                    set_select(&set, target, options->selection, error) &&
                    make_records(&emission, &set, error) && write_format(&emission, error);
    set_free(&set);
    *size = emission.out.count;
    if (ok)
        return buffer_finish(&emission.out, error);
    free(emission.out.items);
    return nullptr;
}

#include "jobs/fix/earlier_text.h"

#include "abi/layout.h"
#include "base/str.h"
#include "text/mention.h"

#include <fnmatch.h>

/* Lines of C that only 0.1.0 wrote, as shell patterns. */
static const char *const retired_lines[] = {
    "extern const char _ZTVN10__cxxabiv1??__*_type_infoE\\[\\];",
    "#if defined(_WIN32) || defined(__CYGWIN__)",
    "ZTI_VPTR(_ZTVN10__cxxabiv1??__*_type_infoE), _ZTS*};",
};

struct comparison {
    struct span text;
    const zti_target *target; /* any will do, since the preprocessor tells them apart */
    const char *types;
    struct arena arena;
    struct names lines; /* that zti would write */
    struct buffer line;
    zti_error *error;
};

/* Clears `all` at a type that zti would not write. */
static bool take_types(struct type_set *types, struct span text, bool *all, zti_error *error)
{
    struct mention mention;
    char name[CODE_SIZE];
    for (size_t done = 0; *all && find_lead(text, done, &mention);
         done = text.size - mention.after.size) {
        mention_take_name(&mention);
        if (mention.spelled || !is_typeinfo_mention(&mention))
            continue;
        const char *code =
            copy_text(name, sizeof name, mention.name) ? fundamental_code(name, nullptr) : nullptr;
        zti_error cause;
        *all = code && set_add(types, code, &cause);
        if (code && !*all && cause.status == ZTI_NO_MEMORY)
            return no_memory(error);
    }
    return true;
}

static bool add_lines(struct comparison *comparison, zti_emit_options options)
{
    size_t size = 0;
    options.selection.types = comparison->types;
    char *written = zti_emit(comparison->target, &options, &size, comparison->error);
    bool ok = written != nullptr;
    struct span rest = {written, ok ? size : 0};
    for (struct span line; ok && next_line(&rest, &line);) {
        line = trim(line);
        ok = names_add(&comparison->lines,
                       arena_copy_n(&comparison->arena, line.data, line.size)) != NOT_FOUND ||
             no_memory(comparison->error);
    }
    free(written);
    return ok;
}

static bool add_lines_of_c(struct comparison *comparison)
{
    bool ok = true;
    for (unsigned i = 0; ok && i < 4; i++)
        ok =
            add_lines(comparison,
                      (zti_emit_options){.format = ZTI_FORMAT_C, .strong = i & 1, .hidden = i & 2});
    return ok;
}

/* "NODE {" opens a version script. */
static bool opens_node(struct span line)
{
    const size_t length = symbol_length(line);
    return span_is(trim(span_from(line, length)), "{");
}

static bool is_written(struct comparison *comparison, struct span line, zti_format format)
{
    comparison->line.count = 0;
    buffer_add(&comparison->line, line.data, line.size);
    if (comparison->line.failed || names_has(&comparison->lines, comparison->line.items))
        return true;
    for (size_t i = 0; format == ZTI_FORMAT_C && i < COUNT_OF(retired_lines); i++)
        if (fnmatch(retired_lines[i], comparison->line.items, 0) == 0)
            return true;
    return false;
}

/* A list or a script has no mark, so only one that lacks no line is taken for zti's. */
static bool compare(struct comparison *comparison, zti_format format, bool *is_ours)
{
    if (!(format == ZTI_FORMAT_C ? add_lines_of_c(comparison)
                                 : add_lines(comparison, (zti_emit_options){.format = format})))
        return false;
    size_t count = 0;
    struct span rest = comparison->text;
    for (struct span line; *is_ours && next_line(&rest, &line);) {
        line = trim(line);
        const bool is_node = !count && format == ZTI_FORMAT_VERSION_SCRIPT;
        *is_ours = !line.size || is_node || is_written(comparison, line, format);
        count += line.size != 0;
    }
    *is_ours = *is_ours && (format == ZTI_FORMAT_C ? span_contains(comparison->text, "by zti.")
                                                   : count == comparison->lines.list.count);
    return !comparison->line.failed || no_memory(comparison->error);
}

static zti_format format_of_text(struct span text)
{
    struct span first = {"", 0};
    text = trim(text);
    (void)next_line(&text, &first);
    return span_starts(first, "/*") ? ZTI_FORMAT_C
           : opens_node(first)      ? ZTI_FORMAT_VERSION_SCRIPT
                                    : ZTI_FORMAT_LIST;
}

bool take_types_of_text(struct type_set *types, struct span text, bool *is_ours, zti_error *error)
{
    zti_target target;
    *is_ours = text_open(&text, nullptr);
    if (!take_types(types, text, is_ours, error) ||
        !target_from_triple(&target, "x86_64-linux-gnu", error))
        return false;
    struct comparison comparison = {text, &target, .error = error};
    struct buffer list = {};
    for (size_t i = 0; i < types->codes.list.count; i++)
        buffer_add_item(&list, ",", types->codes.list.items[i]);
    comparison.types = arena_adopt(&comparison.arena, buffer_finish(&list, nullptr));
    const bool ok = (!*is_ours || compare(&comparison, format_of_text(text), is_ours)) &&
                    arena_ok(&comparison.arena, error);
    free(comparison.line.items);
    names_free(&comparison.lines);
    arena_free(&comparison.arena);
    return ok;
}

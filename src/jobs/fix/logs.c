#include "jobs/fix/logs.h"

#include "abi/spell.h"
#include "base/str.h"

static const struct module *log_of(const struct cached_file *cached)
{
    const struct module *module = first_module(cached);
    return module && module->info.kind == ZTI_MODULE_LOG ? module : nullptr;
}

struct log_facts facts_of_logs(const struct file_cache *cache)
{
    struct log_facts all = {};
    for (size_t i = 0; i < cache->inputs.count; i++) {
        if (!log_of(cache->inputs.items[i]))
            continue;
        const struct log_facts *log = &log_of(cache->inputs.items[i])->log;
        all.truncated |= log->truncated;
        all.failed |= log->failed;
        all.other_errors |= log->other_errors;
        all.format = all.format || !log->failed ? all.format : log->format;
    }
    return all;
}

bool has_only_logs(const struct file_cache *cache)
{
    for (size_t i = 0; i < cache->inputs.count; i++)
        if (!log_of(cache->inputs.items[i]))
            return false;
    return cache->inputs.count != 0;
}

/* The format of the logs' link, if it is not the target's. */
static const char *other_format(const struct file_cache *cache, const zti_target *target)
{
    const char *format = facts_of_logs(cache).format;
    return format && !equal(format, format_of_target(target)->name) ? format : nullptr;
}

static const char *example_for(const char *format)
{
    static const char *const examples[][2] = {
        {"Mach-O", ", such as arm64-apple-macos"},
        {"COFF", ", such as x86_64-w64-mingw32"},
        {"WebAssembly", ", such as wasm32-unknown-emscripten, and -o rtti.c"},
    };
    for (size_t i = 0; i < COUNT_OF(examples); i++)
        if (equal(format, examples[i][0]))
            return examples[i][1];
    return "";
}

static bool ask_for_target(const char *format, struct type_set *types, zti_error *error)
{
    struct buffer list = {};
    for (size_t i = 0; i < types->codes.list.count; i++)
        buffer_add_item(&list, ", ",
                        spell_type(&types->arena, nullptr, types->codes.list.items[i]));
    const char *spellings = arena_adopt(&types->arena, buffer_finish(&list, nullptr));
    return arena_ok(&types->arena, error) &&
           bad_argument(error,
                        "the log is of a %s link, which lacks the type_info of %.2000s; give its "
                        "--target%s",
                        format, spellings, example_for(format));
}

bool check_logs(const struct file_cache *cache, const zti_fix_options *options,
                const zti_target *target, struct type_set *types, const struct report *report,
                zti_error *error)
{
    const char *format = other_format(cache, target);
    if (types->codes.list.count)
        return !format || options->target.triple || ask_for_target(format, types, error);
    for (size_t i = 0; i < report->findings.count; i++)
        if (report->findings.items[i].severity == ZTI_ERROR)
            return true;
    return !facts_of_logs(cache).failed ||
           bad_input(error, "the log has errors of another kind: the runtime lacks no type_info "
                            "that would mend them");
}

const char *caveat_of_logs(struct arena *arena, const struct file_cache *cache,
                           const zti_target *target)
{
    const struct log_facts logs = facts_of_logs(cache);
    if (logs.truncated)
        return "the linker stopped before it had listed every error, so this is all that the "
               "compiler may expect";
    if (other_format(cache, target))
        return arena_format(arena, "the log is of a %s link, and %s is no such target", logs.format,
                            target->triple);
    return logs.other_errors ? "the log has other errors too, which this does not mend" : nullptr;
}

#include "jobs/audit/extensions.h"

#include "base/str.h"
#include "input/read_image.h"
#include "jobs/audit/identity/identity.h"

static bool look_for_entry(void *context, const struct symbol *symbol)
{
    const char *name = symbol->name;
    *(bool *)context |= (symbol->traits & ZTI_DEFINED) &&
                        (starts_with(name, "Java_") || starts_with(name, "JNI_OnLoad") ||
                         starts_with(name, "PyInit_") || starts_with(name, "napi_register_module"));
    return true;
}

/* The others may be there as their dependencies. */
static bool list_as_plugins(struct file_cache *cache, zti_error *error)
{
    for (size_t i = 0; i < cache->inputs.count; i++) {
        struct cached_file *cached = cache->inputs.items[i];
        bool is_extension = false;
        if (is_of_kind(cached, ZTI_MODULE_LIBRARY) && first_module(cached)->decoder &&
            !module_symbols(first_module(cached), look_for_entry, &is_extension, error))
            return false;
        if (is_extension && !VEC_PUSH(&cache->plugins, (struct plugin){cached}))
            return no_memory(error);
    }
    return true;
}

static void warn_of_splits(struct report *report, const struct report *trial)
{
    for (size_t i = 0; i < trial->findings.count; i++) {
        const zti_finding *split = &trial->findings.items[i];
        if (split->severity == ZTI_ERROR && equal(split->code, "split-identity"))
            report_add(
                report,
                (zti_finding){"split-identity", ZTI_WARNING, .file = split->file,
                              .symbol = split->symbol, .cure = SAY(report, "%s", split->cure),
                              .message = SAY(report,
                                             "these look like extensions, which a host opens one "
                                             "by one; if it does (say so with --plugin), %s",
                                             split->message)});
    }
}

static bool try_apart(struct file_cache *cache, struct report *report, zti_error *error)
{
    const struct link_map_options options = {.target =
                                                 file_target(cache->plugins.items[0].cached->file),
                                             .with_unnamed = true,
                                             .only_plugins = true};
    struct link_map map = {};
    struct report *trial = report_new(nullptr, error);
    const bool ok = trial && link_map_build(&map, cache, options, error) &&
                    check_identities(&map, trial, error) && arena_ok(&trial->arena, error);
    if (ok)
        warn_of_splits(report, trial);
    link_map_free(&map);
    zti_report_free(trial ? &trial->view : nullptr);
    return ok;
}

bool check_extensions(struct file_cache *cache, struct report *report, zti_error *error)
{
    if (cache->inputs.count < 2 || cache->plugins.count || cache->preloads.count ||
        report->view.errors || report->failures.count)
        return true;
    const bool ok = list_as_plugins(cache, error) &&
                    (cache->plugins.count < 2 || try_apart(cache, report, error));
    cache->plugins.count = 0;
    return ok;
}

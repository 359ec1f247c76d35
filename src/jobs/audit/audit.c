/* zti_audit: each program is a process of its own; anything else is one link. */
#include "jobs/audit/diagnose.h"
#include "jobs/audit/identity.h"

/* `judged`, unless it is NULL, has a flag for each file that the user named. */
static bool audit_link_map(struct file_cache *cache, struct link_map_options options, bool *judged,
                           struct report *report, zti_error *error)
{
    struct link_map map;
    struct type_set gap = {0};
    zti_error cause;
    const bool ok = link_map_build(&map, cache, options, &cause) &&
                    diagnose(&map, report, &gap, false, &cause) &&
                    check_identities(&map, report, &cause);
    report->view.module_count += map.modules.count;
    for (size_t i = 0; judged && i < map.modules.count; i++)
        if (map.modules.items[i]->cached->number < cache->inputs.count)
            judged[map.modules.items[i]->cached->number] = true;
    set_free(&gap);
    link_map_free(&map);
    /* One program that cannot be judged does not stop the others. */
    if (!ok && cause.status == ZTI_BAD_INPUT)
        report_add_failure(report, cause.message);
    return ok || cause.status == ZTI_BAD_INPUT || fail(error, cause.status, "%s", cause.message);
}

static bool is_program(const struct cached_file *cached)
{
    return first_module(cached) && first_module(cached)->info.kind == ZTI_MODULE_PROGRAM;
}

/* A log that complains of nothing is as likely some other text, so it must not pass. */
static void refuse_quiet_logs(const struct file_cache *cache, struct report *report)
{
    for (size_t i = 0; i < cache->inputs.count; i++) {
        const struct module *module = first_module(cache->inputs.items[i]);
        if (module && module->info.kind == ZTI_MODULE_LOG && !module->log.complains &&
            S_ISREG(cache->inputs.items[i]->file->status.st_mode))
            report_add_failure(
                report, SAY(report, "%s: neither a file that is linked nor a linker's complaint",
                            module->info.path));
    }
}

static bool audit_files(struct file_cache *cache, struct report *report, zti_error *error)
{
    refuse_quiet_logs(cache, report);
    const cached_vec *inputs = &cache->inputs;
    struct cached_file *program = NULL;
    size_t programs = 0;
    const bool only_linked = file_cache_holds_only_linked(cache);
    for (size_t i = 0; only_linked && i < inputs->count; i++) {
        program = is_program(inputs->items[i]) ? inputs->items[i] : program;
        programs += is_program(inputs->items[i]);
    }
    if (programs <= 1)
        return !inputs->count || audit_link_map(cache, (struct link_map_options){.root = program},
                                                NULL, report, error);
    /* A library that none of the programs loads is judged alone. */
    bool *judged = calloc(inputs->count, sizeof *judged);
    bool ok = judged || no_memory(error);
    for (size_t i = 0; ok && i < inputs->count; i++)
        ok = !is_program(inputs->items[i]) ||
             audit_link_map(cache, (struct link_map_options){inputs->items[i], true}, judged,
                            report, error);
    for (size_t i = 0; ok && i < inputs->count; i++)
        ok = judged[inputs->items[i]->number] || !first_module(inputs->items[i]) ||
             audit_link_map(cache, (struct link_map_options){inputs->items[i], true}, judged,
                            report, error);
    free(judged);
    return ok;
}

zti_report *zti_audit(const zti_link *link, const zti_policy *policy, zti_error *error)
{
    struct report *report = report_new(policy, error);
    if (!report)
        return NULL;
    struct file_cache cache;
    const bool ok = file_cache_open(&cache, link, error) &&
                    (link->inputs.count || bad_argument(error, "there is nothing to audit")) &&
                    audit_files(&cache, report, error) && arena_ok(&cache.arena, error);
    for (size_t i = 0; i < cache.failures.count; i++)
        report_add_failure(report, cache.failures.items[i]);
    file_cache_close(&cache);
    return report_finish(report, ok, error);
}

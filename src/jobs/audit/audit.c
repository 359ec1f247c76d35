/* zti_audit: each program is a process of its own; anything else is one link. */
#include "abi/apple.h"
#include "base/str.h"
#include "input/folder.h"
#include "jobs/audit/diagnose.h"
#include "jobs/audit/extensions.h"
#include "jobs/audit/identity/identity.h"
#include "jobs/audit/unjudged.h"

struct audit {
    struct file_cache *cache;
    struct report *report;
    bool *is_judged; /* for each file that the user named, by its number */
    size_t named;
    struct names said; /* the findings so far */
};

/* Processes that share a library would each find its faults. */
static bool drop_repeats(struct audit *audit, size_t first)
{
    struct report *report = audit->report;
    size_t *const counts[] = {&report->view.notes, &report->view.warnings, &report->view.errors};
    size_t kept = first;
    for (size_t i = first; i < report->findings.count; i++) {
        const zti_finding *finding = &report->findings.items[i];
        const char *key = arena_format(&audit->cache->arena, "%s %s %s %s", finding->file,
                                       finding->symbol, finding->type, finding->message);
        if (names_has(&audit->said, key))
            --*counts[finding->severity];
        else if (names_add(&audit->said, key) != NOT_FOUND)
            report->findings.items[kept++] = *finding;
        else
            return false;
    }
    report->findings.count = kept;
    return true;
}

/* An import library has a member for each name, and counts as the one DLL that it stands for. */
static size_t count_modules(const struct link_map *map)
{
    size_t count = 0;
    const struct cached_file *counted = nullptr;
    for (size_t i = 0; i < map->modules.count; i++) {
        const struct loaded_module *loaded = map->modules.items[i];
        const bool is_import = module_of(loaded)->linkage.is_import_member;
        count += !is_import || loaded->cached != counted;
        counted = is_import ? loaded->cached : counted;
    }
    return count;
}

/* `*level` becomes that of the best library that was taken from glibc-hwcaps, or 0. */
static bool audit_at_level(struct audit *audit, struct link_map_options options, unsigned *level,
                           zti_error *error)
{
    struct report *report = audit->report;
    const size_t first_finding = report->findings.count;
    options.with_unnamed = true;
    struct link_map map;
    struct type_set gap = {};
    zti_error cause;
    const char *arch = report->arch;
    bool ok = link_map_build(&map, audit->cache, options, &cause);
    report->arch = ok && map.has_target && !apple_arch_of(&map.target) ? nullptr : arch;
    ok = ok && diagnose(&map, report, &gap, false, &cause) &&
         check_identities(&map, report, &cause) && report_unseen_libraries(&map, report, &cause);
    report->view.module_count += options.lacks_level ? 0 : count_modules(&map);
    *level = map.search.best_level;
    report->target = nullptr;
    report->arch = arch;
    for (size_t i = 0; i < map.modules.count; i++)
        if (map.modules.items[i]->cached->number < audit->named)
            audit->is_judged[map.modules.items[i]->cached->number] = true;
    set_free(&gap);
    link_map_free(&map);
    if ((options.alone || options.lacks_level || *level) && !drop_repeats(audit, first_finding))
        return no_memory(error);
    /* One program that cannot be judged does not stop the others. */
    if (!ok && cause.status == ZTI_BAD_INPUT)
        report_add_failure(report, cause.message);
    return ok || cause.status == ZTI_BAD_INPUT || fail(error, cause.status, "%s", cause.message);
}

/* Which library glibc-hwcaps gives depends on the processor, so each choice is a process. */
static bool audit_link_map(struct audit *audit, struct link_map_options options, zti_error *error)
{
    bool ok = true;
    do
        ok = audit_at_level(audit, options, &options.lacks_level, error);
    while (ok && options.lacks_level);
    return ok;
}

/* Why a log must not pass, though it gives no finding; else NULL. */
static const char *fault_of_log(struct report *report, const struct module *module)
{
    const struct log_facts *log = &module->log;
    if (log->is_empty)
        return "the log is empty; a linker complains on standard error, so add 2>&1";
    if (!log->failed && !log->warned)
        return "neither a file that is linked nor a linker's complaint";
    if (log->unknown)
        return SAY(report,
                   "the log has warnings, and a line that may or may not tell of a failure: %s",
                   log->unknown);
    if (log->truncated && !module->records.count && !module->vtable_symbols.count &&
        !log->lacks_runtime)
        return "the errors are of another kind, up to where the linker stopped listing them; link "
               "again with -Wl,--error-limit=0";
    return nullptr;
}

static void refuse_quiet_logs(const struct file_cache *cache, struct report *report)
{
    for (size_t i = 0; i < cache->inputs.count; i++) {
        const struct module *module = first_module(cache->inputs.items[i]);
        const char *fault =
            module && module->info.kind == ZTI_MODULE_LOG ? fault_of_log(report, module) : nullptr;
        if (fault)
            report_add_failure(report, SAY(report, "%s: %s", module->info.path, fault));
    }
}

/* A library that none of the programs loads is judged alone. */
static bool audit_each_program(struct audit *audit, zti_error *error)
{
    const cached_vec *inputs = &audit->cache->inputs;
    bool ok = true;
    for (size_t i = 0; ok && i < inputs->count; i++) {
        show_progress(audit->cache->link,
                      (zti_progress){ZTI_JUDGING, inputs->items[i]->file->path, i, inputs->count});
        if (is_of_kind(inputs->items[i], ZTI_MODULE_PROGRAM))
            ok = audit_link_map(audit, (struct link_map_options){inputs->items[i], true}, error);
    }
    for (size_t i = 0; ok && i < inputs->count; i++)
        if (!audit->is_judged[inputs->items[i]->number] && first_module(inputs->items[i]))
            ok = audit_link_map(audit, (struct link_map_options){inputs->items[i], true}, error);
    return ok;
}

/* An app has a set of libraries for each processor, and each set is a process. */
static bool audit_other_targets(struct audit *audit, zti_error *error)
{
    bool ok = true;
    for (size_t i = 0; ok && !audit->report->failures.count && i < audit->cache->plugins.count;
         i++) {
        const struct cached_file *plugin = audit->cache->plugins.items[i].cached;
        const struct link_map_options options = {.target = file_target(plugin->file),
                                                 .only_plugins = true};
        ok = audit->is_judged[plugin->number] || audit_link_map(audit, options, error);
    }
    return ok;
}

static bool audit_files(struct file_cache *cache, struct report *report, zti_error *error)
{
    refuse_quiet_logs(cache, report);
    const cached_vec *inputs = &cache->inputs;
    struct cached_file *program = nullptr;
    size_t programs = 0;
    const bool only_linked = file_cache_holds_only_linked(cache);
    for (size_t i = 0; only_linked && i < inputs->count; i++)
        if (is_of_kind(inputs->items[i], ZTI_MODULE_PROGRAM)) {
            program = inputs->items[i];
            programs++;
        }
    if (!inputs->count && !only_linked)
        return true;
    struct audit audit = {cache, report, calloc(cache->all.count, sizeof(bool)), cache->all.count};
    const bool ok =
        (audit.is_judged || no_memory(error)) &&
        (programs > 1
             ? audit_each_program(&audit, error)
             : audit_link_map(&audit, (struct link_map_options){.root = program}, error)) &&
        audit_other_targets(&audit, error) &&
        (programs || !only_linked || check_extensions(cache, report, error));
    free(audit.is_judged);
    names_free(&audit.said);
    return ok;
}

/* A folder's libraries for other systems have no slices, and were judged with the first. */
static void keep_apples_plugins(struct file_cache *cache)
{
    size_t kept = 0;
    for (size_t i = 0; i < cache->plugins.count; i++) {
        const struct plugin plugin = cache->plugins.items[i];
        const zti_target *target = file_target(plugin.cached->file);
        if (!plugin.is_from_folder || !target || apple_arch_of(target))
            cache->plugins.items[kept++] = plugin;
    }
    cache->plugins.count = kept;
}

/* If the link names no architecture, `*archs` gets those of its folders, the first of them done. */
static bool audit_slice(const zti_link *link, struct report *report, struct slices *archs,
                        zti_error *error)
{
    struct file_cache cache;
    bool ok = file_cache_open(&cache, link, error);
    if (!link->arch && !cache.inputs.count && cache.folder_archs.count > 1) {
        *archs = cache.folder_archs;
        report->arch = archs->items[0].arch;
    }
    if (ok && (!link->arch || equal(link->arch, archs->items[0].arch)))
        report_passed_over(&cache, archs, report);
    else
        keep_apples_plugins(&cache);
    ok = ok && audit_files(&cache, report, error) && file_cache_check_copies(&cache, error) &&
         arena_ok(&cache.arena, error);
    for (size_t i = 0; i < cache.failures.list.count; i++)
        report_add_failure(report, cache.failures.list.items[i]);
    file_cache_close(&cache);
    return ok;
}

static bool is_pipe(const char *path)
{
    struct stat status;
    return equal(path, "-") || (stat(path, &status) == 0 && S_ISFIFO(status.st_mode));
}

/* Each architecture of universal files is a link or a process of its own. */
static bool audit_slices(const zti_link *link, struct report *report, zti_error *error)
{
    const char *names[ZTI_MOST_ARCHS] = {link->arch};
    struct slices archs = {.count = zti_link_archs(link, names)};
    for (size_t i = 0; i == 0 || i < archs.count; i++)
        archs.items[i].arch = names[i];
    bool ok = link->inputs.count || link->plugins.count ||
              bad_argument(error, "there is nothing to audit");
    for (size_t i = 0; ok && archs.count > 1 && i < link->inputs.count; i++)
        ok = !is_pipe(link->inputs.items[i]) ||
             bad_argument(error, "a pipe cannot be read once for each slice; save it to a "
                                 "file, or pick one with --arch");
    for (size_t i = 0; ok && (i == 0 || i < archs.count); i++) {
        zti_link slice = *link;
        slice.arch = archs.items[i].arch;
        report->arch = archs.count > 1 ? slice.arch : nullptr;
        ok = audit_slice(&slice, report, &archs, error);
    }
    return ok;
}

zti_report *zti_audit(const zti_link *link, const zti_policy *policy, zti_error *error)
{
    struct report *report = report_new(policy, error);
    if (!report)
        return nullptr;
    /* An app that is named alone is its program, with the libraries in it. */
    const char *folder = link->inputs.count == 1 ? link->inputs.items[0] : nullptr;
    const char *const app[] = {folder ? program_of_app(&report->arena, folder) : nullptr, folder};
    zti_link whole = *link;
    if (app[0])
        whole.inputs = (zti_strings){app, COUNT_OF(app)};
    return report_finish(report, audit_slices(&whole, report, error), error);
}

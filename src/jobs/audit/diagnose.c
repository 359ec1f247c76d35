#include "jobs/audit/diagnose.h"

#include "base/str.h"
#include "input/choose_target.h"
#include "jobs/audit/explain.h"
#include "jobs/target_arguments.h"
#include "link/extraction.h"

static void report_need(const struct inquiry *inquiry)
{
    struct report *report = inquiry->report;
    const struct occurrence *need = inquiry->need;
    zti_finding finding = explain(inquiry);
    finding.severity = ZTI_ERROR;
    finding.file = module_name(&report->arena, module_of(need->loaded));
    finding.symbol = need->record->symbol;
    finding.type = finding.symbol[0] ? NULL : SAY(report, "%s", need->record->name);
    if (need->loaded->left_out) {
        finding.severity = ZTI_NOTE;
        finding.message =
            SAY(report, "%s; this link does not take the member that needs it", finding.message);
    } else if (!link_map_is_closed(inquiry->map) && equal(finding.code, "undefined")) {
        finding.severity = ZTI_WARNING;
        finding.message =
            SAY(report, "%s; a program that loads the library may provide it", finding.message);
    }
    report_add(report, finding);
}

/* Every class's type_info points into the runtime, so a link can lack one and need no _ZTI. */
static void report_unmet_vtable(const struct link_map *map, struct report *report)
{
    for (size_t i = 0; i < report->findings.count; i++)
        if (equal(report->findings.items[i].code, "no-runtime"))
            return;
    for (size_t i = 0; i < map->modules.count && !map->missing.count; i++) {
        const struct loaded_module *loaded = map->modules.items[i];
        const bool is_served =
            loaded->left_out || map->why_no_runtime || link_map_runtime(map, loaded);
        const char *vtable = is_served ? NULL : module_of(loaded)->imported_vtable;
        if (!vtable && !module_of(loaded)->log.lacks_runtime)
            continue;
        zti_finding finding = explain_no_runtime();
        finding.severity = ZTI_ERROR;
        finding.file = module_name(&report->arena, module_of(loaded));
        finding.symbol = vtable;
        report_add(report, finding);
        return;
    }
}

static void report_missing_libraries(const struct link_map *map, struct report *report,
                                     bool mending)
{
    for (size_t i = 0; i < map->missing.count; i++) {
        const struct missing_library *missing = &map->missing.items[i];
        const bool is_fatal = !(map->is_link || mending) || is_runtime_name(missing->name);
        const zti_finding finding = {
            .code = "undefined",
            .severity = is_fatal ? ZTI_ERROR : ZTI_WARNING,
            .file = module_name(&report->arena, module_of(missing->requester)),
            .message = SAY(report, "needs %.500s, which was not found", missing->name),
            .cure = map->loader->cures->missing_library,
        };
        report_add(report, finding);
    }
}

static bool is_mendable(const struct link_map *map, const struct occurrence *need)
{
    return needed_code(need) && !lacks_runtime(map, need);
}

static const char *gap_command(const struct link_map *map, struct report *report,
                               const struct type_set *gap)
{
    const struct loaded_module *runtime = link_map_runtime(map, NULL);
    const char *like =
        runtime && module_has_contents(module_of(runtime)) ? module_of(runtime)->info.path : NULL;
    const zti_target *target = map->has_target ? &map->target : NULL;
    return SAY(report, "zti emit%s --types %s -o rtti.o",
               target ? target_arguments(&report->arena, target, &(zti_target_options){0}, like)
                      : "",
               set_as_argument(&report->arena, gap, target));
}

/* With no runtime to read, only a linker's word can show that it lacks something. */
static void drop_unjudgeable(const struct link_map *map, struct report *report,
                             occurrence_vec *needs)
{
    size_t kept = 0;
    for (size_t i = 0; i < needs->count; i++)
        if (!is_runtimes_job(&needs->items[i]) ||
            module_of(needs->items[i].loaded)->info.kind == ZTI_MODULE_LOG)
            needs->items[kept++] = needs->items[i];
    if (kept < needs->count)
        report_add_failure(report, SAY(report, "%s; give --cxx or --runtime", map->why_no_runtime));
    needs->count = kept;
}

static bool find_needs(struct link_map *map, occurrence_vec *needs, bool mending, zti_error *error)
{
    if (!find_unmet_needs(map, needs, error))
        return false;
    bool must_explain = false;
    for (size_t i = 0; i < needs->count; i++)
        must_explain |= !mending || !needed_code(&needs->items[i]);
    /* Hidden copies and unused members are costly to find, and matter only to an explanation. */
    return !must_explain || (link_map_load_contents(map, error) && mark_left_out(map, error) &&
                             find_unmet_needs(map, needs, error));
}

bool diagnose(struct link_map *map, struct report *report, struct type_set *gap, bool mending,
              zti_error *error)
{
    occurrence_vec needs = {0};
    report->target = map->has_target ? &map->target : NULL;
    report_missing_libraries(map, report, mending);
    bool ok = find_needs(map, &needs, mending, error);
    if (ok && map->why_no_runtime)
        drop_unjudgeable(map, report, &needs);
    struct evidence *evidence = arena_array(&map->arena, needs.count, sizeof *evidence);
    ok = ok && arena_ok(&map->arena, error) && gather_evidence(map, &needs, evidence, error);
    for (size_t i = 0; ok && i < needs.count; i++)
        if (is_mendable(map, &needs.items[i]))
            ok = set_add(gap, needed_code(&needs.items[i]), error);
    ok = ok && set_sort(gap, error);
    const char *command = ok && gap->codes.list.count ? gap_command(map, report, gap) : NULL;
    for (size_t i = 0; ok && i < needs.count; i++)
        if (!mending || !is_mendable(map, &needs.items[i]))
            report_need(&(struct inquiry){map, report, &needs.items[i], &evidence[i], command});
    if (ok)
        report_unmet_vtable(map, report);
    free(needs.items);
    return ok;
}

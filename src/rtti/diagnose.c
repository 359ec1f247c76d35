#include "rtti/diagnose.h"

#include "base/str.h"
#include "input/choose_target.h"
#include "link/extraction.h"
#include "rtti/explain.h"

static void report_need(const struct inquiry *inquiry)
{
    struct report *report = inquiry->report;
    const struct holding *need = inquiry->need;
    zti_finding finding = explain(inquiry);
    finding.severity = ZTI_ERROR;
    finding.file = module_name(&report->arena, module_of(need->party));
    finding.symbol = need->record->symbol;
    finding.type = finding.symbol[0] ? NULL : SAY(report, "%s", need->record->name);
    if (need->party->left_out) {
        finding.severity = ZTI_NOTE;
        finding.message =
            SAY(report, "%s; this link does not take the member that needs it", finding.message);
    } else if (!world_is_closed(inquiry->world) && equal(finding.code, "undefined")) {
        finding.severity = ZTI_WARNING;
        finding.message =
            SAY(report, "%s; a program that loads the library may provide it", finding.message);
    }
    report_add(report, finding);
}

/* Every class's type_info points into the runtime, so a link can lack one and need no _ZTI. */
static void report_unmet_vtable(const struct world *world, struct report *report)
{
    for (size_t i = 0; i < report->findings.count; i++)
        if (equal(report->findings.items[i].code, "no-runtime"))
            return;
    for (size_t i = 0; i < world->parties.count && !world->missing.count; i++) {
        const struct party *party = world->parties.items[i];
        const bool is_served =
            party->left_out || world->why_no_runtime || world_runtime(world, party);
        const char *vtable = is_served ? NULL : module_of(party)->imported_vtable;
        if (!vtable && !module_of(party)->log.lacks_runtime)
            continue;
        zti_finding finding = explain_no_runtime();
        finding.severity = ZTI_ERROR;
        finding.file = module_name(&report->arena, module_of(party));
        finding.symbol = vtable;
        report_add(report, finding);
        return;
    }
}

static void report_missing_libraries(const struct world *world, struct report *report, bool mending)
{
    for (size_t i = 0; i < world->missing.count; i++) {
        const struct missing_library *missing = &world->missing.items[i];
        const bool is_fatal = !(world->is_link || mending) || is_runtime_name(missing->name);
        const zti_finding finding = {
            .code = "undefined",
            .severity = is_fatal ? ZTI_ERROR : ZTI_WARNING,
            .file = module_name(&report->arena, module_of(missing->party)),
            .message = SAY(report, "needs %.500s, which was not found", missing->name),
            .cure = "install it, or say where it is with LD_LIBRARY_PATH or --sysroot",
        };
        report_add(report, finding);
    }
}

static bool is_mendable(const struct world *world, const struct holding *need)
{
    return needed_code(need) && !lacks_runtime(world, need);
}

static const char *gap_command(const struct world *world, struct report *report,
                               const struct type_set *gap)
{
    const struct party *runtime = world_runtime(world, NULL);
    const char *like =
        runtime && module_is_elf(module_of(runtime)) ? module_of(runtime)->info.path : NULL;
    const zti_target *target = world->has_target ? &world->target : NULL;
    return SAY(report, "zti emit%s --types %s -o rtti.o",
               target ? target_arguments(&report->arena, target, &(zti_target_options){0}, like)
                      : "",
               set_as_argument(&report->arena, gap, target));
}

/* With no runtime to read, only a linker's word can show that it lacks something. */
static void drop_unjudgeable(const struct world *world, struct report *report, holding_vec *needs)
{
    size_t kept = 0;
    for (size_t i = 0; i < needs->count; i++)
        if (!is_runtimes_job(&needs->items[i]) ||
            module_of(needs->items[i].party)->info.kind == ZTI_MODULE_LOG)
            needs->items[kept++] = needs->items[i];
    if (kept < needs->count)
        report_add_failure(report,
                           SAY(report, "%s; give --cxx or --runtime", world->why_no_runtime));
    needs->count = kept;
}

static bool find_needs(struct world *world, holding_vec *needs, bool mending, zti_error *error)
{
    if (!find_unmet_needs(world, needs, error))
        return false;
    bool must_explain = false;
    for (size_t i = 0; i < needs->count; i++)
        must_explain |= !mending || !needed_code(&needs->items[i]);
    /* Hidden copies and unused members are costly to find, and matter only to an explanation. */
    return !must_explain || (world_deepen(world, error) && mark_left_out(world, error) &&
                             find_unmet_needs(world, needs, error));
}

bool diagnose(struct world *world, struct report *report, struct type_set *gap, bool mending,
              zti_error *error)
{
    holding_vec needs = {0};
    report->target = world->has_target ? &world->target : NULL;
    report_missing_libraries(world, report, mending);
    bool ok = find_needs(world, &needs, mending, error);
    if (ok && world->why_no_runtime)
        drop_unjudgeable(world, report, &needs);
    struct evidence *evidence = arena_array(&world->arena, needs.count, sizeof *evidence);
    ok = ok && arena_ok(&world->arena, error) && gather_evidence(world, &needs, evidence, error);
    for (size_t i = 0; ok && i < needs.count; i++)
        if (is_mendable(world, &needs.items[i]))
            ok = set_add(gap, needed_code(&needs.items[i]), error);
    ok = ok && set_sort(gap, error);
    const char *command = ok && gap->codes.list.count ? gap_command(world, report, gap) : NULL;
    for (size_t i = 0; ok && i < needs.count; i++)
        if (!mending || !is_mendable(world, &needs.items[i]))
            report_need(&(struct inquiry){world, report, &needs.items[i], &evidence[i], command});
    if (ok)
        report_unmet_vtable(world, report);
    free(needs.items);
    return ok;
}

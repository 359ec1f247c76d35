/* zti_audit: each program is a process of its own; anything else is one link. */
#include "rtti/diagnose.h"
#include "rtti/identity.h"

static bool audit_world(struct shelf *shelf, struct volume *program, struct report *report,
                        zti_error *error)
{
    struct world world;
    struct type_set gap = {0};
    zti_error cause;
    const bool ok =
        world_build(&world, shelf, (struct world_options){.program = program}, &cause) &&
        diagnose(&world, report, &gap, false, &cause) && check_identities(&world, report, &cause);
    report->view.module_count += world.parties.count;
    set_free(&gap);
    world_free(&world);
    /* One program that cannot be judged does not stop the others. */
    if (!ok && cause.status == ZTI_BAD_INPUT)
        report_add_failure(report, cause.message);
    return ok || cause.status == ZTI_BAD_INPUT || fail(error, cause.status, "%s", cause.message);
}

static bool audit_shelf(struct shelf *shelf, struct report *report, zti_error *error)
{
    const bool only_linked = shelf_holds_only_linked(shelf);
    bool has_program = false;
    for (size_t i = 0; only_linked && i < shelf->inputs.count; i++) {
        const struct module *module = volume_module(shelf->inputs.items[i]);
        if (!module || module->info.kind != ZTI_MODULE_PROGRAM)
            continue;
        has_program = true;
        if (!audit_world(shelf, shelf->inputs.items[i], report, error))
            return false;
    }
    return has_program || !shelf->inputs.count || audit_world(shelf, NULL, report, error);
}

zti_report *zti_audit(const zti_link *link, const zti_policy *policy, zti_error *error)
{
    struct report *report = report_new(policy, error);
    if (!report)
        return NULL;
    struct shelf shelf;
    const bool ok = shelf_open(&shelf, link, error) &&
                    (link->inputs.count || bad_argument(error, "there is nothing to audit")) &&
                    audit_shelf(&shelf, report, error) && arena_ok(&shelf.arena, error);
    for (size_t i = 0; i < shelf.failures.count; i++)
        report_add_failure(report, shelf.failures.items[i]);
    shelf_close(&shelf);
    return report_finish(report, ok, error);
}

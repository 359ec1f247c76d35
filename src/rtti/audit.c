/* zti_audit: each program is a process of its own; anything else is one link. */
#include "rtti/diagnose.h"
#include "rtti/identity.h"

static bool audit_world(struct shelf *shelf, struct world_options options, struct report *report,
                        zti_error *error)
{
    struct world world;
    struct type_set gap = {0};
    zti_error cause;
    const bool ok = world_build(&world, shelf, options, &cause) &&
                    diagnose(&world, report, &gap, false, &cause) &&
                    check_identities(&world, report, &cause);
    report->view.module_count += world.parties.count;
    set_free(&gap);
    world_free(&world);
    /* One program that cannot be judged does not stop the others. */
    if (!ok && cause.status == ZTI_BAD_INPUT)
        report_add_failure(report, cause.message);
    return ok || cause.status == ZTI_BAD_INPUT || fail(error, cause.status, "%s", cause.message);
}

static bool is_program(const struct volume *volume)
{
    return volume_module(volume) && volume_module(volume)->info.kind == ZTI_MODULE_PROGRAM;
}

/* A log that complains of nothing is as likely some other text, so it must not pass. */
static void refuse_quiet_logs(const struct shelf *shelf, struct report *report)
{
    for (size_t i = 0; i < shelf->inputs.count; i++) {
        const struct module *module = volume_module(shelf->inputs.items[i]);
        if (module && module->info.kind == ZTI_MODULE_LOG && !module->log.complains &&
            S_ISREG(shelf->inputs.items[i]->file->status.st_mode))
            report_add_failure(
                report, SAY(report, "%s: neither a file that is linked nor a linker's complaint",
                            module->info.path));
    }
}

static bool audit_shelf(struct shelf *shelf, struct report *report, zti_error *error)
{
    refuse_quiet_logs(shelf, report);
    const volume_vec *inputs = &shelf->inputs;
    struct volume *program = NULL;
    size_t programs = 0;
    const bool only_linked = shelf_holds_only_linked(shelf);
    for (size_t i = 0; only_linked && i < inputs->count; i++) {
        program = is_program(inputs->items[i]) ? inputs->items[i] : program;
        programs += is_program(inputs->items[i]);
    }
    if (programs <= 1)
        return !inputs->count ||
               audit_world(shelf, (struct world_options){.root = program}, report, error);
    /* A library that none of the programs loads is judged alone. */
    bool ok = true;
    for (size_t i = 0; ok && i < inputs->count; i++)
        ok = !is_program(inputs->items[i]) ||
             audit_world(shelf, (struct world_options){inputs->items[i], true}, report, error);
    for (size_t i = 0; ok && i < inputs->count; i++)
        ok = inputs->items[i]->world || !volume_module(inputs->items[i]) ||
             audit_world(shelf, (struct world_options){inputs->items[i], true}, report, error);
    return ok;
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

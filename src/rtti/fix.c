/* zti_find_gap: the fundamental types that the inputs need and the runtime lacks. */
#include "abi/layout.h"
#include "abi/spell.h"
#include "base/str.h"
#include "input/choose_target.h"
#include "link/runtimes.h"
#include "rtti/diagnose.h"

struct gap {
    zti_gap view; /* first, so that the public pointer converts back */
    zti_target target;
    struct type_set types;
    zti_report *report;
};

/* `zti fix -o rtti.o *.o` must not take last time's answer for a reason to write nothing. */
static bool set_aside_old_output(struct shelf *shelf, const char *output, zti_error *error)
{
    struct stat status;
    if (!output || equal(output, "-") || stat(output, &status) != 0 || !S_ISREG(status.st_mode))
        return true;
    for (size_t i = 0; i < shelf->all.count; i++) {
        const zti_file *file = shelf->all.items[i]->file;
        const struct module *module = volume_module(shelf->all.items[i]);
        if (same_file(&file->status, &status) && module && !module->ours)
            return bad_argument(error, "%s is both an input and the output", file->path);
    }
    size_t kept = 0;
    for (size_t i = 0; i < shelf->inputs.count; i++)
        if (!same_file(&shelf->inputs.items[i]->file->status, &status))
            shelf->inputs.items[kept++] = shelf->inputs.items[i];
    shelf->inputs.count = kept;
    return true;
}

static bool runtime_lacks(struct world *world, const char *code)
{
    static const struct module object = {.info.kind = ZTI_MODULE_OBJECT};
    static const struct party user = {.lineage.module = &object};
    for (enum form form = FORM_PLAIN; form < FORM_COUNT; form++) {
        const zti_typeinfo record = fundamental_record(&world->arena, &world->target, code, form);
        if (!resolve(world, &(struct holding){&record, &user, NULL}))
            return true;
    }
    return false;
}

static bool add_expected(struct gap *gap, struct world *world, zti_error *error)
{
    const struct type_row *type = NULL;
    for (size_t i = 0; (type = type_row_at(i)); i++)
        if (type_is_expected(&gap->target, world->shelf->driver.family, type) &&
            runtime_lacks(world, type->code) && !set_add(&gap->types, type->code, error))
            return false;
    return set_sort(&gap->types, error) && arena_ok(&world->arena, error);
}

static bool add_named(struct gap *gap, struct world *world, const char *types, zti_error *error)
{
    struct type_set named = {0};
    bool ok = set_select(&named, &gap->target, (zti_selection){.types = types}, error);
    for (size_t i = 0; ok && i < named.codes.list.count; i++)
        if (runtime_lacks(world, named.codes.list.items[i]))
            ok = set_add(&gap->types, named.codes.list.items[i], error);
    set_free(&named);
    return ok && set_sort(&gap->types, error) && arena_ok(&world->arena, error);
}

static bool has_truncated_log(const struct world *world)
{
    for (size_t i = 0; i < world->parties.count; i++)
        if (module_of(world->parties.items[i])->log.truncated)
            return true;
    return false;
}

/* The compiler's triple knows the C library, which an object's header does not. */
static bool settle_target(struct gap *gap, struct world *world, const zti_target_options *options,
                          zti_error *error)
{
    const char *triple = world->shelf->driver.triple;
    zti_target named;
    const bool is_named = triple && target_from_triple(&named, triple, NULL);
    if (is_named && !world->has_target) {
        world->target = named;
        world->has_target = true;
    } else if (is_named && world->target.assumed_glibc &&
               targets_compatible(&named, &world->target)) {
        world->target.relative_vtables |= named.relative_vtables;
    }
    if (!options->triple && !options->like &&
        !choose_target(&gap->target, &gap->types.arena, options,
                       world->has_target ? &world->target : NULL, error))
        return false;
    gap->target.relative_vtables |= world->has_target && world->target.relative_vtables;
    world->target = gap->target;
    world->has_target = true;
    return true;
}

static bool measure(struct gap *gap, struct world *world, const char *types, struct report *report,
                    zti_error *error)
{
    const struct shelf *shelf = world->shelf;
    struct arena *arena = &gap->types.arena;
    const struct party *runtime = world_runtime(world);
    if (!diagnose(world, report, &gap->types, true, error))
        return false;
    const bool is_truncated = has_truncated_log(world);
    if (is_truncated && !runtime && !report->view.errors)
        return bad_input(error, "the linker stopped before it had listed every error; link again "
                                "with -Wl,--error-limit=0");
    if (is_truncated)
        gap->view.caveat = "the linker stopped before it had listed every error, so this is all "
                           "that the compiler may expect";
    const bool has_inputs = shelf->link->inputs.count != 0;
    if (runtime && (is_truncated || !(has_inputs || types)) && !add_expected(gap, world, error))
        return false;
    if (types && (runtime || world->log_alone) && !add_named(gap, world, types, error))
        return false;
    if (!runtime && !world->log_alone && !has_inputs)
        report_add(
            report,
            (zti_finding){"no-runtime", ZTI_ERROR, .message = "no C++ runtime is linked",
                          .file = shelf->asked_driver ? shelf->driver.command
                                                      : shelf->link->runtimes.items[0],
                          .cure = "link one: give --cxx a C++ driver, or --runtime its library"});
    const string_vec *codes = &gap->types.codes.list;
    const char **spellings = arena_array(arena, codes->count, sizeof *spellings);
    for (size_t i = 0; spellings && i < codes->count; i++)
        spellings[i] = spell_type(arena, &gap->target, codes->items[i]);
    gap->view.spellings = (zti_strings){spellings, codes->count};
    gap->view.target = &gap->target;
    gap->view.types = set_as_argument(arena, &gap->types, &gap->target);
    gap->view.runtime = runtime ? arena_copy(arena, module_of(runtime)->info.path) : NULL;
    gap->view.compiler = arena_copy(arena, driver_command(shelf->link->cxx));
    gap->view.share_one_copy = address_comparing_runtime(world) || gap->target.system == DARWIN;
    return arena_ok(arena, error) && arena_ok(&shelf->arena, error);
}

static bool is_whole(const struct shelf *shelf, zti_error *error)
{
    return !shelf->failures.count || bad_input(error, "%s", shelf->failures.items[0]);
}

static bool find_gap(struct gap *gap, const zti_fix_options *options, struct report *report,
                     zti_error *error)
{
    const bool has_target = options->target.triple || options->target.like;
    if (has_target &&
        !choose_target(&gap->target, &gap->types.arena, &options->target, NULL, error))
        return false;
    struct shelf shelf;
    struct world world = {0};
    bool ok = shelf_open(&shelf, &options->link, error) && is_whole(&shelf, error) &&
              set_aside_old_output(&shelf, options->output, error);
    struct world_options plan = {.target = has_target ? &gap->target : NULL,
                                 .mending = true,
                                 .has_named_types = options->types != NULL};
    const struct module *only =
        ok && shelf.inputs.count == 1 ? volume_module(shelf.inputs.items[0]) : NULL;
    if (only && only->info.kind == ZTI_MODULE_PROGRAM)
        plan.program = shelf.inputs.items[0];
    ok = ok && world_build(&world, &shelf, plan, error) && is_whole(&shelf, error) &&
         settle_target(gap, &world, &options->target, error) &&
         measure(gap, &world, options->types, report, error);
    world_free(&world);
    shelf_close(&shelf);
    return ok;
}

zti_gap *zti_find_gap(const zti_fix_options *options, zti_error *error)
{
    struct gap *gap = calloc(1, sizeof *gap);
    struct report *report = gap ? report_new(NULL, error) : NULL;
    if (!report) {
        free(gap);
        (void)no_memory(error);
        return NULL;
    }
    gap->view.report = gap->report =
        report_finish(report, find_gap(gap, options, report, error), error);
    if (gap->report)
        return &gap->view;
    zti_gap_free(&gap->view);
    return NULL;
}

void zti_gap_free(zti_gap *gap)
{
    struct gap *whole = (struct gap *)gap;
    if (!whole)
        return;
    zti_report_free(whole->report);
    set_free(&whole->types);
    free(whole);
}

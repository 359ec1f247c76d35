#include "rtti/diagnose.h"

#include "abi/layout.h"
#include "base/str.h"
#include "input/choose_target.h"
#include "link/evidence.h"
#include "link/extraction.h"
#include "link/runtimes.h"

#define EXPORT_CURE                                                                                \
    "export the type: mark it __attribute__((visibility(\"default\"))), and let _ZTI* and _ZTS* "  \
    "through any version script"

struct diagnosis {
    struct world *world;
    struct report *report;
    const struct party *runtime;
    const char *gap_command;
};

static const char *name_of(const struct diagnosis *diagnosis, const struct party *party)
{
    return module_name(&diagnosis->report->arena, module_of(party));
}

static const char *code_of(const struct holding *need)
{
    return need->record->symbol[0] ? fundamental_code(name_in(need->record->symbol), NULL) : NULL;
}

static bool is_standard(const char *symbol)
{
    return matches_any("_ZTIS[tdio]* _ZTINSt* _ZTIN10__cxxabiv1* _ZTIN9__gnu_cxx*", symbol);
}

static bool lacks_runtime(const struct diagnosis *diagnosis, const struct holding *need)
{
    const struct module *module = module_of(need->party);
    if (!code_of(need) && !is_standard(need->record->symbol))
        return false;
    if (module->info.kind != ZTI_MODULE_LOG)
        return !diagnosis->runtime;
    return module->log.lacks_runtime || (!diagnosis->runtime && !diagnosis->world->log_alone);
}

static zti_finding no_runtime(void)
{
    return (zti_finding){"no-runtime", .message = "no C++ runtime is linked",
                         .cure =
                             "link with the C++ driver (c++, g++ or clang++), or add -lstdc++ or "
                             "-lc++ after the objects"};
}

static zti_finding runtime_gap(const struct diagnosis *diagnosis, const struct holding *need)
{
    struct report *report = diagnosis->report;
    const bool is_known = diagnosis->runtime && !resolve(diagnosis->world, need);
    const char *runtime =
        is_known ? SAY(report, "the runtime, %s,", module_of(diagnosis->runtime)->info.path)
                 : "the runtime";
    const char *version =
        need->record->version ? SAY(report, " (version %s)", need->record->version) : "";
    zti_finding finding = {"runtime-gap",
                           .message = SAY(report, "%s lacks it%s", runtime, version)};
    if (!code_of(need)) {
        finding.cure = "it is the standard library's: link the one that this code was compiled "
                       "for, in that version or a later one";
        return finding;
    }
    finding.command = diagnosis->gap_command;
    finding.cure = address_comparing_runtime(diagnosis->world)
                       ? "write what is missing, and link it ahead of the runtime; libraries must "
                         "share one copy"
                       : "write what is missing, and link it ahead of the runtime";
    return finding;
}

/* A definition exists, and the need cannot have it. */
static zti_finding out_of_reach(const struct diagnosis *diagnosis, const struct holding *need,
                                const struct holding *definition)
{
    struct report *report = diagnosis->report;
    const char *owner = name_of(diagnosis, definition->party);
    const char *wanted = need->record->version;
    if (is_visible_to(diagnosis->world, definition, need))
        return (zti_finding){
            "version", .expected = wanted ? SAY(report, "%s", wanted) : "a default version",
            .found = SAY(report, "%s", definition->record->version),
            .message = wanted ? SAY(report, "version %s is needed, and %s has only %s", wanted,
                                    owner, definition->record->version)
                              : SAY(report, "%s has only the non-default version %s", owner,
                                    definition->record->version),
            .cure =
                wanted
                    ? "link again against that library, or run with the one it was linked against"
                    : "make that version the default (name@@VERSION), or use a library where it "
                      "is"};
    if (!(definition->record->traits & ZTI_EXPORTED))
        return (zti_finding){
            "not-exported", .message = SAY(report, "%s defines it, but does not export it", owner),
            .cure = module_of(definition->party)->info.kind == ZTI_MODULE_PROGRAM
                        ? "link the program with -rdynamic, and keep the type's visibility default"
                        : EXPORT_CURE};
    return (zti_finding){"undefined",
                         .message = SAY(report, "%s defines it, but is %s", owner,
                                        definition->party->scope == GLOBAL_SCOPE
                                            ? "not on the link line"
                                            : "loaded with RTLD_LOCAL"),
                         .cure = SAY(report, "link against %s", owner)};
}

/* The definition that comes closest to answering the need. */
static const struct holding *nearest_definition(const struct world *world,
                                                const struct holding *need)
{
    const struct holding *nearest = NULL;
    for (const struct holding *each = definitions_of(world, need->record->symbol); each;
         each = each->next) {
        if (is_visible_to(world, each, need))
            return each->record->version && !resolve(world, need) ? each : NULL;
        if (!(each->record->traits & ZTI_INCOMPLETE) &&
            (!nearest || (each->record->traits & ZTI_EXPORTED)))
            nearest = each;
    }
    return nearest;
}

static zti_finding from_evidence(const struct diagnosis *diagnosis, const struct holding *need,
                                 const struct evidence *evidence)
{
    struct report *report = diagnosis->report;
    const struct party *home = evidence->defines_member;
    if (evidence->defines_vtable) {
        const char *owner = name_of(diagnosis, evidence->defines_vtable);
        return (zti_finding){
            "no-rtti",
            .message =
                SAY(report,
                    "%s has the class's vtable and no type_info, so it was built with -fno-rtti",
                    owner),
            .cure = SAY(report, "build %s with -frtti, or the code that uses it with -fno-rtti",
                        owner)};
    }
    /* A stripped library could be hiding a vtable that was built without RTTI. */
    if (home && module_is_linked(module_of(home)) && !module_of(home)->has_symtab &&
        evidence->needs_vtable != home)
        return (zti_finding){
            "undefined",
            .message =
                SAY(report,
                    "%s implements the class, and is stripped, so zti cannot tell whether it was "
                    "built with -fno-rtti or lacks the key function",
                    name_of(diagnosis, home)),
            .cure = "audit an unstripped build of it"};
    if (home || evidence->needs_vtable)
        return (zti_finding){
            "no-key-function",
            .message =
                home ? SAY(report,
                           "%s defines members of the class, but nothing defines its key function",
                           name_of(diagnosis, home))
                     : "the class's vtable is undefined too, so nothing defines its key function",
            .cure = "define the class's first virtual function that is neither inline nor pure, "
                    "or link the file that does"};
    if (module_of(need->party)->info.kind == ZTI_MODULE_LOG)
        return (zti_finding){
            "undefined",
            .message = "a log cannot tell why: the class's key function is not defined, or its "
                       "library is left out, hides it or was built with -fno-rtti",
            .cure = "give zti audit the objects and libraries of the link"};
    return (zti_finding){"undefined",
                         .message =
                             diagnosis->world->missing.count
                                 ? "zti cannot tell why, since a library was not found"
                                 : "zti cannot tell why: nothing here defines any part of the type",
                         .cure = "link the library that implements it; if there is none, define "
                                 "the class's key function"};
}

static zti_finding explain(const struct diagnosis *diagnosis, const struct holding *need,
                           const struct evidence *evidence)
{
    const struct holding *definition = nearest_definition(diagnosis->world, need);
    const bool in_runtime = definition && (definition->party->role == ROLE_RUNTIME ||
                                           module_of(definition->party)->holds_runtime);
    const bool is_runtimes = code_of(need) || is_standard(need->record->symbol);
    if (lacks_runtime(diagnosis, need) && !diagnosis->world->missing.count)
        return no_runtime();
    if (definition &&
        (is_visible_to(diagnosis->world, definition, need) || !(is_runtimes && in_runtime))) {
        zti_finding finding = out_of_reach(diagnosis, need, definition);
        if (code_of(need) && in_runtime) {
            finding.cure = runtime_gap(diagnosis, need).cure;
            finding.command = diagnosis->gap_command;
        }
        return finding;
    }
    if (is_runtimes && !lacks_runtime(diagnosis, need) &&
        (code_of(need) || !evidence->defines_vtable))
        return runtime_gap(diagnosis, need);
    return from_evidence(diagnosis, need, evidence);
}

static void report_need(const struct diagnosis *diagnosis, const struct holding *need,
                        const struct evidence *evidence)
{
    const struct world *world = diagnosis->world;
    struct report *report = diagnosis->report;
    zti_finding finding = explain(diagnosis, need, evidence);
    finding.severity = ZTI_ERROR;
    finding.file = name_of(diagnosis, need->party);
    finding.symbol = need->record->symbol;
    finding.type = finding.symbol[0] ? NULL : SAY(report, "%s", need->record->name);
    if (need->party->left_out) {
        finding.severity = ZTI_NOTE;
        finding.message =
            SAY(report, "%s; this link does not take the member that needs it", finding.message);
    } else if (!world->is_link && !world->program && equal(finding.code, "undefined")) {
        finding.severity = ZTI_WARNING;
        finding.message =
            SAY(report, "%s; a program that loads the library may provide it", finding.message);
    }
    report_add(report, finding);
}

/* Every class's type_info points into the runtime, so a link can lack one and need no _ZTI. */
static void report_unmet_vtable(const struct diagnosis *diagnosis)
{
    const struct world *world = diagnosis->world;
    struct report *report = diagnosis->report;
    for (size_t i = 0; i < report->findings.count; i++)
        if (equal(report->findings.items[i].code, "no-runtime"))
            return;
    for (size_t i = 0; i < world->parties.count && !world->missing.count; i++) {
        const struct party *party = world->parties.items[i];
        const char *vtable =
            diagnosis->runtime || party->left_out ? NULL : module_of(party)->imported_vtable;
        if (!vtable && !module_of(party)->log.lacks_runtime)
            continue;
        zti_finding finding = no_runtime();
        finding.severity = ZTI_ERROR;
        finding.file = name_of(diagnosis, party);
        finding.symbol = vtable;
        report_add(report, finding);
        return;
    }
}

static void report_missing_libraries(const struct diagnosis *diagnosis, bool mending)
{
    const struct world *world = diagnosis->world;
    for (size_t i = 0; i < world->missing.count; i++) {
        const struct missing_library *missing = &world->missing.items[i];
        const bool is_fatal = !(world->is_link || mending) || is_runtime_name(missing->name);
        report_add(diagnosis->report,
                   (zti_finding){
                       "undefined", is_fatal ? ZTI_ERROR : ZTI_WARNING,
                       .file = name_of(diagnosis, missing->party),
                       .message = SAY(diagnosis->report, "needs %.500s, which was not found",
                                      missing->name),
                       .cure = "install it, or say where it is with LD_LIBRARY_PATH or --sysroot"});
    }
}

static bool is_mendable(const struct diagnosis *diagnosis, const struct holding *need)
{
    return code_of(need) && !lacks_runtime(diagnosis, need);
}

static void make_gap_command(struct diagnosis *diagnosis, const struct type_set *gap)
{
    const struct world *world = diagnosis->world;
    struct arena *arena = &diagnosis->report->arena;
    const struct module *runtime = diagnosis->runtime ? module_of(diagnosis->runtime) : NULL;
    const char *like = runtime && module_is_elf(runtime) ? runtime->info.path : NULL;
    const char *arguments =
        world->has_target ? target_arguments(arena, &world->target, &(zti_target_options){0}, like)
                          : "";
    diagnosis->gap_command =
        SAY(diagnosis->report, "zti emit%s --types %s -o rtti.o", arguments,
            set_as_argument(arena, gap, world->has_target ? &world->target : NULL));
}

/* Hidden copies and unused members only matter to what must be explained, and are costly to find.
 */
static bool find_needs(const struct diagnosis *diagnosis, holding_vec *needs, bool mending,
                       zti_error *error)
{
    struct world *world = diagnosis->world;
    if (!find_unmet_needs(world, needs, error))
        return false;
    bool must_explain = false;
    for (size_t i = 0; i < needs->count; i++)
        must_explain |= !mending || !code_of(&needs->items[i]);
    return !must_explain || (world_deepen(world, error) && mark_left_out(world, error) &&
                             find_unmet_needs(world, needs, error));
}

bool diagnose(struct world *world, struct report *report, struct type_set *gap, bool mending,
              zti_error *error)
{
    struct diagnosis diagnosis = {world, report, world_runtime(world), NULL};
    holding_vec needs = {0};
    report->target = world->has_target ? &world->target : NULL;
    report_missing_libraries(&diagnosis, mending);
    bool ok = find_needs(&diagnosis, &needs, mending, error);
    struct evidence *evidence = arena_array(&world->arena, needs.count, sizeof *evidence);
    ok = ok && arena_ok(&world->arena, error) && gather_evidence(world, &needs, evidence, error);
    for (size_t i = 0; ok && i < needs.count; i++)
        if (is_mendable(&diagnosis, &needs.items[i]))
            ok = set_add(gap, code_of(&needs.items[i]), error);
    ok = ok && set_sort(gap, error);
    if (ok && gap->codes.list.count)
        make_gap_command(&diagnosis, gap);
    for (size_t i = 0; ok && i < needs.count; i++)
        if (!mending || !is_mendable(&diagnosis, &needs.items[i]))
            report_need(&diagnosis, &needs.items[i], &evidence[i]);
    if (ok)
        report_unmet_vtable(&diagnosis);
    free(needs.items);
    return ok;
}

#include "jobs/audit/explain.h"

#include "abi/layout.h"
#include "base/str.h"
#include "jobs/audit/cures.h"
#include "link/runtimes.h"

static const char *name_of(const struct inquiry *inquiry, const struct loaded_module *loaded)
{
    return module_name(&inquiry->report->arena, module_of(loaded));
}

const char *needed_code(const struct occurrence *need)
{
    return need->record->symbol[0] ? fundamental_code(name_in(need->record->symbol), NULL) : NULL;
}

bool is_runtimes_job(const struct occurrence *need)
{
    return needed_code(need) || is_standard_class(need->record->symbol);
}

bool lacks_runtime(const struct link_map *map, const struct occurrence *need)
{
    const bool has_none = !link_map_runtime(map, need->loaded) && !map->why_no_runtime;
    return is_runtimes_job(need) && (has_none || module_of(need->loaded)->log.lacks_runtime);
}

zti_finding explain_no_runtime(void)
{
    return (zti_finding){
        .code = "no-runtime",
        .message = "no C++ runtime is linked",
        .cure = "link with the C++ driver (c++, g++ or clang++), or add -lstdc++ or -lc++ after "
                "the objects",
    };
}

static zti_finding with_gap_cure(const struct inquiry *inquiry, zti_finding finding)
{
    finding.command = inquiry->gap_command;
    finding.cure =
        SAY(inquiry->report, "write what is missing, and link it ahead of the runtime%s",
            address_comparing_runtime(inquiry->map) ? "; libraries must share one copy" : "");
    return finding;
}

static zti_finding runtime_gap(const struct inquiry *inquiry)
{
    struct report *report = inquiry->report;
    const struct occurrence *need = inquiry->need;
    /* If ours has it after all, the log is of a link with some other runtime. */
    const struct loaded_module *runtime =
        resolve(inquiry->map, need) ? NULL : link_map_runtime(inquiry->map, need->loaded);
    const char *which = runtime ? SAY(report, ", %s,", module_of(runtime)->info.path) : "";
    const char *version =
        need->record->version ? SAY(report, " (version %s)", need->record->version) : "";
    const zti_finding finding = {
        .code = "runtime-gap",
        .message = SAY(report, "the runtime%s lacks it%s", which, version),
        .cure = "it is the standard library's: link the one that this code was compiled for, in "
                "that version or a later one",
    };
    return needed_code(need) ? with_gap_cure(inquiry, finding) : finding;
}

static zti_finding wrong_version(const struct inquiry *inquiry, const struct occurrence *definition)
{
    struct report *report = inquiry->report;
    const char *owner = name_of(inquiry, definition->loaded);
    const char *wanted = inquiry->need->record->version;
    const char *offered = definition->record->version;
    zti_finding finding = {.code = "version",
                           .found = offered ? SAY(report, "%s", offered) : "no version"};
    if (wanted) {
        finding.expected = SAY(report, "%s", wanted);
        finding.message = SAY(report, "version %s is needed, and %s has it with %s", wanted, owner,
                              finding.found);
        finding.cure = "link again against that library, or run with the one it was linked against";
    } else {
        finding.expected = "a default version";
        finding.message =
            SAY(report, "%s has only the non-default version %s", owner, finding.found);
        finding.cure =
            "make that version the default (name@@VERSION), or use a library where it is";
    }
    return needed_code(inquiry->need) ? with_gap_cure(inquiry, finding) : finding;
}

static zti_finding out_of_sight(const struct inquiry *inquiry, const struct occurrence *definition)
{
    struct report *report = inquiry->report;
    const char *owner = name_of(inquiry, definition->loaded);
    zti_finding finding = {.code = "not-exported"};
    if (!(definition->record->traits & ZTI_EXPORTED)) {
        const bool in_program = module_of(definition->loaded)->info.kind == ZTI_MODULE_PROGRAM;
        finding.message = SAY(report, "%s defines it, but does not export it", owner);
        finding.cure = in_program ? CURE_EXPORT_FROM_PROGRAM : CURE_EXPORT;
    } else if (inquiry->need->record->traits & ZTI_RESTRICTED) {
        finding.message = SAY(report,
                              "%s exports it, but it is declared hidden here, so it must be in "
                              "this link's own objects",
                              owner);
        finding.cure = "declare the type with default visibility where it is used, outside any "
                       "#pragma GCC visibility push(hidden)";
    } else {
        const bool is_global = definition->loaded->scope == GLOBAL_SCOPE;
        finding.code = "undefined";
        finding.message = SAY(report, "%s defines it, but is %s", owner,
                              is_global ? "not on the link line" : "loaded with RTLD_LOCAL");
        finding.cure = SAY(report, "link against %s", owner);
    }
    return finding;
}

static zti_finding cannot_tell(const struct inquiry *inquiry)
{
    zti_finding finding = {
        .code = "undefined",
        .message = "zti cannot tell why: nothing here defines any part of the type",
        .cure = "link the library that implements it; if there is none, define the class's key "
                "function",
    };
    if (module_of(inquiry->need->loaded)->info.kind == ZTI_MODULE_LOG) {
        finding.message = "a log cannot tell why: the class's key function is not defined, or its "
                          "library is left out, hides it or was built with -fno-rtti";
        finding.cure = "give zti audit the objects and libraries of the link";
    } else if (inquiry->map->missing.count) {
        finding.message = "zti cannot tell why, since a library was not found";
    }
    return finding;
}

/* No module has the type_info at all, so the class's other symbols must tell. */
static zti_finding from_evidence(const struct inquiry *inquiry)
{
    struct report *report = inquiry->report;
    const struct evidence *evidence = inquiry->evidence;
    const struct loaded_module *home = evidence->defines_member;
    zti_finding finding = {
        .code = "no-key-function",
        .message = "the class's vtable is undefined too, so nothing defines its key function",
        .cure = "define the class's first virtual function that is neither inline nor pure, or "
                "link the file that does",
    };
    if (evidence->defines_vtable) {
        const char *owner = name_of(inquiry, evidence->defines_vtable);
        finding.code = "no-rtti";
        finding.message = SAY(
            report, "%s has the class's vtable and no type_info, so it was built with -fno-rtti",
            owner);
        finding.cure =
            SAY(report, "build %s with -frtti, or the code that uses it with -fno-rtti", owner);
    } else if (home && module_is_linked(module_of(home)) && !module_of(home)->has_symtab &&
               evidence->needs_vtable != home) {
        finding.code = "undefined";
        finding.message = SAY(report,
                              "%s implements the class, and is stripped, so zti cannot tell "
                              "whether it was built with -fno-rtti or lacks the key function",
                              name_of(inquiry, home));
        finding.cure = "audit an unstripped build of it";
    } else if (home) {
        finding.message =
            SAY(report, "%s defines members of the class, but nothing defines its key function",
                name_of(inquiry, home));
    } else if (!evidence->needs_vtable || !link_map_is_closed(inquiry->map)) {
        return cannot_tell(inquiry);
    }
    return finding;
}

static bool is_in_runtime(const struct occurrence *definition)
{
    return definition->loaded->role == ROLE_RUNTIME || module_of(definition->loaded)->holds_runtime;
}

zti_finding explain(const struct inquiry *inquiry)
{
    const struct link_map *map = inquiry->map;
    const struct occurrence *need = inquiry->need;
    if (lacks_runtime(map, need))
        return map->missing.count ? cannot_tell(inquiry) : explain_no_runtime();
    /* Only a log can need what is there to be had, and then no definition here explains it. */
    const struct occurrence *unseen = NULL;
    const struct occurrence *first =
        resolve(map, need) ? NULL : definitions_of(map, need->record->symbol);
    for (const struct occurrence *each = first; each; each = each->next) {
        if (is_visible_to(map, each, need))
            return wrong_version(inquiry, each);
        /* A runtime's private copy is not the user's to export. */
        const bool is_useless = (each->record->traits & ZTI_INCOMPLETE) ||
                                (is_runtimes_job(need) && is_in_runtime(each));
        if (!is_useless && (!unseen || (each->record->traits & ZTI_EXPORTED)))
            unseen = each;
    }
    if (unseen)
        return out_of_sight(inquiry, unseen);
    return is_runtimes_job(need) && !inquiry->evidence->defines_vtable ? runtime_gap(inquiry)
                                                                       : from_evidence(inquiry);
}

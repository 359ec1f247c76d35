#include "jobs/audit/explain_definition.h"

#include "base/str.h"
#include "jobs/audit/explain_runtime.h"
#include "link/loaders/system_v.h"

zti_finding explain_unused_definition(const struct unmet_need *unmet,
                                      const struct occurrence *definition)
{
    const struct diagnosis *diagnosis = unmet->diagnosis;
    struct report *report = diagnosis->report;
    const char *owner = SAY(report, "%s", definition->loaded->cached->file->path);
    zti_finding finding = {
        .code = "undefined",
        .message = SAY(report,
                       "%s defines it, so that link lacked this file, had it too early on its "
                       "line, or had another build of it",
                       owner),
        .cure = SAY(report, "add %s to the link line, after the files that use it", owner),
    };
    if (is_at_load_time(unmet)) {
        finding.message = SAY(report,
                              "%s defines it, so that process had not loaded this file, or had "
                              "another build of it",
                              owner);
        finding.cure = SAY(report, "link the library that needs it with %s", owner);
    } else if (diagnosis->linker_run) {
        finding.message = SAY(report, "%s defines it, but the linker did not take it", owner);
        finding.cure = "if that is an archive, bring its index up to date with ranlib; else see "
                       "that no option or linker script discards it";
    }
    return finding;
}

zti_finding explain_wrong_version(const struct unmet_need *unmet,
                                  const struct occurrence *definition)
{
    struct report *report = unmet->diagnosis->report;
    const char *owner = name_of(unmet->diagnosis, definition->loaded);
    const char *wanted = unmet->need->at.record->version;
    const char *library = unmet->need->at.record->library;
    const struct loaded_module *named =
        library ? library_named(unmet->diagnosis->map, library) : nullptr;
    const char *offered = definition->record->version;
    zti_finding finding = {.code = "version",
                           .found = offered ? SAY(report, "%s", offered) : "no version"};
    if (wanted) {
        finding.expected = SAY(report, "%s", wanted);
        finding.message = named && named != definition->loaded && !defines_version(named, wanted)
                              ? SAY(report,
                                    "version %s is needed from %s, which has no such version, "
                                    "whatever %s defines",
                                    wanted, loaded_path(named), owner)
                              : SAY(report, "version %s is needed, and %s has it with %s", wanted,
                                    owner, finding.found);
        finding.cure = "link again against that library, or run with the one it was linked against";
    } else {
        finding.expected = "a default version";
        finding.message =
            SAY(report, "%s has only the non-default version %s", owner, finding.found);
        finding.cure =
            "make that version the default (name@@VERSION), or use a library where it is";
    }
    return needed_code(unmet->need) ? with_gap_cure(unmet->diagnosis, finding) : finding;
}

zti_finding explain_in_other_library(const struct unmet_need *unmet,
                                     const struct occurrence *definition)
{
    struct report *report = unmet->diagnosis->report;
    const char *owner = name_of(unmet->diagnosis, definition->loaded);
    const char *user = loaded_path(unmet->need->at.loaded);
    return (zti_finding){
        .code = "undefined",
        .message = SAY(report, "%s defines it, but %s imports it from %.500s, which does not",
                       owner, user, only_library(unmet->need)),
        .cure = SAY(report,
                    "link %s again, or run it with the libraries that it was linked against", user),
    };
}

zti_finding explain_not_exported(const struct diagnosis *diagnosis,
                                 const struct loaded_module *owner)
{
    const struct loader_cures *cures = diagnosis->map->loader->cures;
    return (zti_finding){
        .code = "not-exported",
        .message = SAY(diagnosis->report, "%s defines it, but does not export it",
                       name_of(diagnosis, owner)),
        .cure = module_of(owner)->info.kind == ZTI_MODULE_PROGRAM ? cures->export_from_program
                                                                  : cures->export_from_library,
    };
}

zti_finding explain_hidden_by_link(const struct unmet_need *unmet)
{
    const struct diagnosis *diagnosis = unmet->diagnosis;
    const char *symbol = need_symbol(unmet->need);
    const struct occurrence *each = symbol[0] ? definitions_of(diagnosis->map, symbol) : nullptr;
    while (each && module_of(each->loaded)->info.kind != ZTI_MODULE_OBJECT)
        each = each->next;
    return (zti_finding){
        .code = "not-exported",
        .message = SAY(diagnosis->report,
                       "%s defines it, but the link hides it from a shared library that needs it",
                       each ? name_of(diagnosis, each->loaded) : "an object"),
        .cure = is_runtimes_job(unmet->need)
                    ? "let _ZT* through any version script, and leave out --exclude-libs, and "
                      "--hidden if zti wrote it"
                    : diagnosis->map->loader->cures->export_from_library,
    };
}

zti_finding explain_out_of_sight(const struct unmet_need *unmet,
                                 const struct occurrence *definition)
{
    const struct diagnosis *diagnosis = unmet->diagnosis;
    struct report *report = diagnosis->report;
    const struct loaded_module *user = unmet->need->at.loaded;
    const char *owner = name_of(diagnosis, definition->loaded);
    if (lacks_import_slot(diagnosis->map, definition, &unmet->need->at) &&
        (definition->record->traits & ZTI_GLOBAL))
        return (zti_finding){
            .code = "undefined",
            .message = SAY(
                report,
                "%s defines it and is no DLL, but the class is declared __declspec(dllimport) here",
                owner),
            .cure = "compile without dllimport, which a library's headers usually allow with a "
                    "macro such as NAME_STATIC; or link its DLL's import library instead",
        };
    if (!(definition->record->traits & ZTI_EXPORTED))
        return explain_not_exported(diagnosis, definition->loaded);
    if (unmet->need->at.record->traits & ZTI_RESTRICTED)
        return (zti_finding){
            .code = "not-exported",
            .message = SAY(report,
                           "%s exports it, but it is declared hidden here, so it must be in this "
                           "link's own objects",
                           owner),
            .cure = diagnosis->cures->see_import,
        };
    if (!module_is_linked(module_of(user)))
        return (zti_finding){
            .code = "undefined",
            .message = SAY(report, "%s defines it, but is not on the link line", owner),
            .cure = SAY(report, "link against %s", owner),
        };
    return (zti_finding){
        .code = "undefined",
        .message = SAY(report, "%s defines it, but %s does not depend on it, and it is loaded %s",
                       owner, loaded_path(user),
                       definition->loaded->scope > user->scope ? "later" : "with RTLD_LOCAL"),
        .cure = SAY(report, "link %s against %s", loaded_path(user), owner),
    };
}

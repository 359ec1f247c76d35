#include "jobs/audit/explain_runtime.h"

#include "abi/dialect.h"
#include "base/str.h"

#define WITHOUT_RTTI "compile it with -fno-rtti -fno-exceptions, so that it has no type_info"

bool lacks_runtime(const struct link_map *map, const struct need *need)
{
    const bool has_none = !link_map_runtime(map, need->at.loaded) && !map->why_no_runtime;
    return is_runtimes_job(need) &&
           (has_none || (need->log && module_of(need->log)->log.lacks_runtime));
}

zti_finding explain_no_runtime(const struct diagnosis *diagnosis)
{
    zti_finding finding = {
        .code = "no-runtime",
        .message = "no C++ runtime is linked, and the code looks freestanding",
        .cure = WITHOUT_RTTI,
    };
    if (!diagnosis->is_freestanding) {
        finding.message = "no C++ runtime is linked";
        finding.cure = SAY(diagnosis->report, "%s; if the code is freestanding, " WITHOUT_RTTI,
                           diagnosis->cures->link_runtime);
    }
    return finding;
}

zti_finding with_gap_cure(const struct diagnosis *diagnosis, zti_finding finding)
{
    finding.command = diagnosis->gap_command;
    finding.cure =
        SAY(diagnosis->report, "write what is missing, and link it ahead of the runtime%s",
            diagnosis->compares_addresses ? "; libraries must share one copy" : "");
    return finding;
}

/* Whether the runtime that was read is only this machine's, and not known to be the link's. */
static bool is_runtime_a_guess(const struct unmet_need *unmet)
{
    const zti_link *link = unmet->diagnosis->map->cache->link;
    return unmet->need->log && !unmet->diagnosis->linker_run && !names_runtime(link);
}

zti_finding explain_runtime_gap(const struct unmet_need *unmet, const struct loaded_module *present)
{
    const struct diagnosis *diagnosis = unmet->diagnosis;
    struct report *report = diagnosis->report;
    const struct occurrence *at = &unmet->need->at;
    const struct loaded_module *runtime = link_map_runtime(diagnosis->map, at->loaded);
    const char *which = runtime ? SAY(report, ", %s,", loaded_path(runtime)) : "";
    const char *version =
        at->record->version ? SAY(report, " (version %s)", at->record->version) : "";
    zti_finding finding = {
        .code = "runtime-gap",
        .message = SAY(report, "the runtime%s lacks it%s", which, version),
        .cure = "it is the standard library's: link the one that this code was compiled for, in "
                "that version or a later one, after the objects",
    };
    if (present)
        finding.message = SAY(report,
                              "the runtime in that log lacks it%s, though %s here has it: that one "
                              "was older, or another, or came too early on the link line",
                              version, loaded_path(present));
    return needed_code(unmet->need) ? with_gap_cure(diagnosis, finding) : finding;
}

void find_standard_libraries(struct diagnosis *diagnosis)
{
    struct link_map *map = diagnosis->map;
    struct occurrence *found = nullptr;
    for (size_t i = 0; i < map->definitions.count; i++) {
        const struct copies *copies = &map->definitions.items[i];
        /* Each has a std::ios_base of its own. */
        if (!ends_with(copies->symbol, "8ios_baseE") && !ends_with(copies->symbol, "St8ios_base"))
            continue;
        for (size_t j = 0; j < copies->count; j++) {
            const struct occurrence *copy = &copies->items[j];
            struct occurrence *added = arena_array(&map->arena, 1, sizeof *added);
            if (added && (copy->record->traits & ZTI_GLOBAL) &&
                !(map->is_link && copy->loaded->role == ROLE_DEPENDENCY)) {
                *added = (struct occurrence){copy->record, copy->loaded, found};
                found = added;
                break;
            }
        }
    }
    diagnosis->standard_libraries = found;
}

static const char *library_of(const struct diagnosis *diagnosis, const struct occurrence *type)
{
    return standard_library_of(need_at(diagnosis->map, type).type);
}

bool is_of_other_library(const struct unmet_need *unmet)
{
    const struct diagnosis *diagnosis = unmet->diagnosis;
    const struct need *need = unmet->need;
    const char *wanted = is_runtimes_job(need) ? standard_library_of(need->type) : nullptr;
    if (!wanted || !diagnosis->standard_libraries ||
        (is_runtime_a_guess(unmet) && module_of(need->log)->log.format))
        return false;
    for (const struct occurrence *each = diagnosis->standard_libraries; each; each = each->next)
        if (same(library_of(diagnosis, each), wanted))
            return false;
    return true;
}

zti_finding explain_other_library(const struct unmet_need *unmet)
{
    const struct diagnosis *diagnosis = unmet->diagnosis;
    struct report *report = diagnosis->report;
    const struct occurrence *linked = diagnosis->standard_libraries;
    const char *wanted = standard_library_of(unmet->need->type);
    const char *found = library_of(diagnosis, linked);
    const bool is_gnu = equal(wanted, "libstdc++");
    return (zti_finding){
        .code = "abi-mismatch",
        .message = is_runtime_a_guess(unmet)
                       ? SAY(report,
                             "the code was compiled for %s, which that link lacked; it probably "
                             "had %s, as links here do",
                             wanted, found)
                       : SAY(report, "the code was compiled for %s, and %s is %s", wanted,
                             loaded_path(linked->loaded), found),
        .expected = wanted,
        .found = found,
        .cure = SAY(report, "link with %s (clang++ -stdlib=%s, or %s), or compile the code for %s",
                    wanted, is_gnu ? "libstdc++" : "libc++", is_gnu ? "-lstdc++" : "-lc++", found),
    };
}

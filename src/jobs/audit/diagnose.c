#include "jobs/audit/diagnose.h"

#include "base/path.h"
#include "base/str.h"
#include "format/format.h"
#include "jobs/audit/explain.h"
#include "jobs/audit/explain_order.h"
#include "jobs/audit/explain_runtime.h"
#include "jobs/audit/fragile_needs.h"
#include "jobs/audit/link_flags.h"
#include "jobs/audit/vtable_layout.h"
#include "jobs/target_arguments.h"
#include "link/runtimes.h"

static void report_explained(const struct unmet_need *unmet)
{
    const struct diagnosis *diagnosis = unmet->diagnosis;
    struct report *report = diagnosis->report;
    const struct need *need = unmet->need;
    zti_finding finding = explain(unmet);
    const char *caveat = nullptr;
    const char *flag = nullptr;
    finding.severity = ZTI_ERROR;
    if (need->at.loaded->left_out && !need->log) {
        finding.severity = ZTI_NOTE;
        caveat = "this link does not take the member that needs it";
    } else {
        flag = soften_by_flags(diagnosis, need, &finding);
    }
    if (!caveat && !flag && !diagnosis->is_complete && equal(finding.code, "undefined")) {
        finding.severity = diagnosis->map->is_link ? ZTI_ERROR : ZTI_WARNING;
        caveat = diagnosis->map->is_link ? "a link that takes the archive may provide it"
                                         : "a program that loads the library may provide it";
    }
    if (caveat)
        finding.message = SAY(report, "%s; %s", finding.message, caveat);
    refuse_to_guess(diagnosis, flag, report_need(diagnosis, need, finding));
}

static bool has_finding(const struct report *report, const char *code)
{
    for (size_t i = 0; i < report->findings.count; i++)
        if (equal(report->findings.items[i].code, code))
            return true;
    return false;
}

static const struct loaded_module *log_without_runtime(const struct link_map *map)
{
    for (size_t i = 0; i < map->modules.count; i++)
        if (module_of(map->modules.items[i])->log.lacks_runtime)
            return map->modules.items[i];
    return nullptr;
}

/* Every class's type_info points into the runtime, so a link can lack one and need no _ZTI. */
static const struct loaded_module *user_without_runtime(const struct diagnosis *diagnosis,
                                                        bool is_logged)
{
    const struct link_map *map = diagnosis->map;
    for (size_t i = 0; i < map->modules.count; i++) {
        const struct loaded_module *loaded = map->modules.items[i];
        const struct loaded_module *runtime = link_map_runtime(map, loaded);
        if (module_of(loaded)->imported_vtable && !loaded->left_out &&
            (runtime ? is_logged && comes_before(&diagnosis->order, runtime, loaded)
                     : !map->why_no_runtime &&
                           (is_logged || !(diagnosis->linker_run || map->missing.count))))
            return loaded;
    }
    return nullptr;
}

static bool report_absent_runtime(struct diagnosis *diagnosis, zti_error *error)
{
    const struct loaded_module *log = log_without_runtime(diagnosis->map);
    const struct loaded_module *user = user_without_runtime(diagnosis, log != nullptr);
    if ((!log && !user) || has_finding(diagnosis->report, "no-runtime"))
        return true;
    const struct loaded_module *runtime = user ? link_map_runtime(diagnosis->map, user) : nullptr;
    if (!diagnosis->is_freestanding &&
        !looks_freestanding(diagnosis->map, &diagnosis->is_freestanding, error))
        return false;
    zti_finding finding = runtime && diagnosis->cures->group
                              ? explain_order(diagnosis, runtime, user)
                              : explain_no_runtime(diagnosis);
    finding.severity = ZTI_ERROR;
    finding.file = name_of(diagnosis, user ? user : log);
    finding.symbol = user ? module_of(user)->imported_vtable : nullptr;
    const char *flag = !log && !module_is_linked(module_of(user))
                           ? soften_by_flags(diagnosis, &(struct need){.at.loaded = user}, &finding)
                           : nullptr;
    refuse_to_guess(diagnosis, flag, report_add(diagnosis->report, finding));
    return true;
}

void report_no_runtime(struct link_map *map, struct report *report, const char *file)
{
    zti_finding finding =
        explain_no_runtime(&(struct diagnosis){map, report, .cures = link_cures_for(map)});
    finding.severity = ZTI_ERROR;
    finding.file = file;
    report_add(report, finding);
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

static bool is_mendable(const struct link_map *map, const struct need *need)
{
    return needed_code(need) && !need->is_hidden && !lacks_runtime(map, need);
}

/* A log can show that its link was for another format than the host's, yet name no target. */
static bool must_name_target(const char *format)
{
    zti_target host;
    return format &&
           !(target_from_host(&host, nullptr) && equal(format, format_of_target(&host)->name));
}

static const char *gap_command(const struct link_map *map, struct report *report,
                               const struct type_set *gap)
{
    const struct loaded_module *runtime = link_map_runtime(map, nullptr);
    const char *like =
        runtime && module_has_contents(module_of(runtime)) ? loaded_path(runtime) : nullptr;
    const zti_target *target = map->has_target ? &map->target : nullptr;
    const struct link_cures *cures = link_cures_for(map);
    return SAY(report, "zti emit%s --types %s -o %s",
               target ? target_arguments(&report->arena, target, &(zti_target_options){}, like)
               : must_name_target(cures->format) ? " --target TRIPLE"
                                                 : "",
               set_as_argument(&report->arena, gap, target), cures->support);
}

/* With no runtime to read, only a linker's word can show that it lacks something. */
static void drop_unjudgeable(const struct link_map *map, struct report *report, need_vec *needs)
{
    size_t kept = 0;
    bool lacks_typeinfo = false;
    for (size_t i = 0; i < needs->count; i++) {
        if (needs->items[i].log || !is_runtimes_job(&needs->items[i]))
            needs->items[kept++] = needs->items[i];
        else
            lacks_typeinfo |= needs->items[i].letter == 'I';
    }
    if (lacks_typeinfo)
        report_add_failure(report, SAY(report, "%s; give --cxx or --runtime", map->why_no_runtime));
    needs->count = kept;
}

/* Hidden copies and unused members are costly to find, and matter only to an explanation. */
static bool find_needs_in_depth(struct diagnosis *diagnosis, need_vec *needs, zti_error *error)
{
    struct link_map *map = diagnosis->map;
    const struct linker_run *linker_run = diagnosis->linker_run;
    if (!find_needs(map, linker_run != nullptr, needs, error))
        return false;
    bool must_explain = linker_run != nullptr;
    for (size_t i = 0; i < needs->count; i++)
        must_explain |= !diagnosis->is_mending || !needed_code(&needs->items[i]);
    return !must_explain || (link_map_load_contents(map, error) &&
                             (linker_run && linker_run->taken.count
                                  ? mark_members_not_taken(map, linker_run->taken, error)
                                  : mark_left_out(map, &diagnosis->order, error)) &&
                             find_unneeded_libraries(diagnosis, error) &&
                             find_needs(map, linker_run != nullptr, needs, error));
}

/* Takes out of `needs` what only goes in the gap. */
static bool fill_gap(struct diagnosis *diagnosis, need_vec *needs, struct type_set *gap,
                     zti_error *error)
{
    size_t kept = 0;
    for (size_t i = 0; i < needs->count; i++) {
        const struct need need = needs->items[i];
        const bool is_gap = is_mendable(diagnosis->map, &need);
        if (is_gap && !set_add(gap, needed_code(&need), error))
            return false;
        if (!is_gap || !diagnosis->is_mending)
            needs->items[kept++] = need;
    }
    needs->count = kept;
    if (!set_sort(gap, error))
        return false;
    if (gap->codes.list.count)
        diagnosis->gap_command = gap_command(diagnosis->map, diagnosis->report, gap);
    return true;
}

/* Where the link's -L points; and for a library that does not load, the folder that it is in. */
static bool look_for_libraries(struct diagnosis *diagnosis, const need_vec *needs,
                               struct unlinked_library *unlinked, zti_error *error)
{
    struct link_map *map = diagnosis->map;
    if (diagnosis->linker_run)
        return find_unlinked_libraries(map, needs, diagnosis->linker_run->unread,
                                       diagnosis->linker_run->folders, unlinked, error);
    const string_vec *own = &map->cache->driver.own_directories;
    if (map->is_link)
        return find_unlinked_libraries(map, needs, (zti_strings){}, strings_of(own), unlinked,
                                       error);
    struct names folders = {};
    bool ok = true;
    for (size_t i = 0; ok && !map->missing.count && i < needs->count; i++)
        if (!diagnosis->evidence.of_need[i]->home)
            ok = names_add(&folders,
                           path_directory(&map->arena, loaded_path(needs->items[i].at.loaded))) !=
                     NOT_FOUND ||
                 no_memory(error);
    ok = ok && find_unlinked_libraries(map, needs, (zti_strings){}, strings_of(&folders.list),
                                       unlinked, error);
    for (size_t i = 0; i < needs->count; i++)
        unlinked[i].name = nullptr;
    names_free(&folders);
    return ok;
}

static bool explain_needs(struct diagnosis *diagnosis, const need_vec *needs, zti_error *error)
{
    if (!needs->count)
        return true;
    struct unlinked_library *unlinked = calloc(needs->count, sizeof *unlinked);
    const bool ok = (unlinked || no_memory(error)) &&
                    gather_evidence(diagnosis->map, needs, &diagnosis->evidence, error) &&
                    look_for_libraries(diagnosis, needs, unlinked, error) &&
                    (diagnosis->is_freestanding ||
                     looks_freestanding(diagnosis->map, &diagnosis->is_freestanding, error));
    find_standard_libraries(diagnosis);
    diagnosis->compares_addresses = address_comparing_runtime(diagnosis->map) != nullptr;
    for (size_t i = 0; ok && i < needs->count; i++)
        report_explained(&(struct unmet_need){diagnosis, &needs->items[i],
                                              diagnosis->evidence.of_need[i], &unlinked[i]});
    free(unlinked);
    return ok;
}

static bool has_failed_log(const struct link_map *map)
{
    for (size_t i = 0; i < map->modules.count; i++)
        if (module_of(map->modules.items[i])->log.failed)
            return true;
    return false;
}

static bool has_only_archives(const struct link_map *map)
{
    bool has_archive = false;
    for (size_t i = 0; i < map->modules.count; i++)
        has_archive |= is_archive_member(map->modules.items[i]);
    return has_archive && !has_own_objects(map);
}

static bool examine(struct diagnosis *diagnosis, struct type_set *gap, zti_error *error)
{
    struct link_map *map = diagnosis->map;
    const bool has_failed = has_failed_log(map);
    need_vec needs = {};
    diagnosis->cures = link_cures_for(map);
    diagnosis->is_complete = link_map_is_closed(map) && (has_failed || !has_only_archives(map));
    diagnosis->report->target = map->has_target ? &map->target : nullptr;
    bool ok = link_order_read(&diagnosis->order, map, error) &&
              find_needs_in_depth(diagnosis, &needs, error);
    if (ok && map->why_no_runtime)
        drop_unjudgeable(map, diagnosis->report, &needs);
    /* Once the linker has spoken, nothing is in doubt. */
    ok = ok && fill_gap(diagnosis, &needs, gap, error) && explain_needs(diagnosis, &needs, error) &&
         report_absent_runtime(diagnosis, error) &&
         (has_failed || diagnosis->linker_run || report_fragile_needs(diagnosis, error));
    link_order_free(&diagnosis->order);
    free(needs.items);
    return ok && arena_ok(&map->arena, error);
}

bool diagnose(struct link_map *map, struct report *report, struct type_set *gap, bool mending,
              zti_error *error)
{
    report_missing_libraries(map, report, mending);
    return check_vtable_layouts(map, report, error) &&
           examine(&(struct diagnosis){map, report, .is_mending = mending}, gap, error);
}

bool diagnose_linker_run(struct link_map *map, const struct linker_run *linker_run,
                         struct report *report, bool mending, zti_error *error)
{
    struct type_set gap = {};
    const bool ok = examine(&(struct diagnosis){map, report, linker_run, .is_mending = mending,
                                                .is_freestanding = !linker_run->is_hosted},
                            &gap, error);
    report->target = nullptr;
    set_free(&gap);
    return ok;
}

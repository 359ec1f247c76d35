#include "jobs/audit/link_flags.h"

#include "base/str.h"
#include "link/resolve.h"

bool minds_order(const struct diagnosis *diagnosis)
{
    const struct driver *driver = &diagnosis->map->cache->driver;
    bool is_lenient = driver->uses_lld;
    for (size_t i = 0; i < driver->linker_words.count; i++)
        is_lenient |= matches_any("-fuse-ld=mold -(", driver->linker_words.items[i]);
    /* Compilers use this for their own libraries, so only the user's words count. */
    is_lenient |= driver->command && matches_any("*mold* *-start-group*", driver->command);
    return diagnosis->cures->group && !is_lenient;
}

/* The user has named the link's command, and it was not run. */
static bool goes_by_flags(const struct diagnosis *diagnosis)
{
    const struct link_map *map = diagnosis->map;
    return !diagnosis->linker_run && map->cache->link->cxx && map->is_link && has_own_objects(map);
}

bool find_unneeded_libraries(struct diagnosis *diagnosis, zti_error *error)
{
    struct link_map *map = diagnosis->map;
    bool has_optional = false;
    for (size_t i = 0; i < map->modules.count; i++)
        has_optional |= map->modules.items[i]->cached->is_as_needed &&
                        module_is_linked(module_of(map->modules.items[i]));
    if (!goes_by_flags(diagnosis) || !has_optional)
        return true;
    const bool *is_passed_over = find_passed_over(map, &diagnosis->order, error);
    bool *is_unneeded = arena_array(&map->arena, map->modules.count, sizeof *is_unneeded);
    if (!is_passed_over || !arena_ok(&map->arena, error))
        return false;
    for (size_t i = 0; i < map->modules.count; i++)
        is_unneeded[i] = is_passed_over[i] && module_is_linked(module_of(map->modules.items[i]));
    /* One that another depends on is loaded, whatever the linker does. */
    for (size_t i = 0; i < map->modules.count; i++) {
        const struct loaded_module *loaded = map->modules.items[i];
        for (size_t j = 0; j < module_of(loaded)->linkage.dependency_count; j++)
            if (loaded->dependencies[j])
                is_unneeded[loaded->dependencies[j]->number] = false;
    }
    diagnosis->is_unneeded = is_unneeded;
    return true;
}

static bool is_dropped(const struct diagnosis *diagnosis, const struct loaded_module *loaded)
{
    return diagnosis->is_unneeded && diagnosis->is_unneeded[loaded->number];
}

/* The flag by which the link may do without `user`'s need, or NULL. */
static const char *flag_against(const struct diagnosis *diagnosis, const struct loaded_module *user)
{
    return is_dropped(diagnosis, user)         ? "--as-needed"
           : module_is_linked(module_of(user)) ? nullptr
                                               : diagnosis->map->cache->driver.link.collector;
}

const char *soften_by_flags(const struct diagnosis *diagnosis, const struct need *need,
                            zti_finding *finding)
{
    struct report *report = diagnosis->report;
    /* A need knows only its first user and its last. A log is the linker's own word. */
    const struct loaded_module *first = need->at.loaded;
    const struct loaded_module *last = need->last_user ? need->last_user : first;
    const char *flag = flag_against(diagnosis, first);
    if (!goes_by_flags(diagnosis) || need->log || !flag || !flag_against(diagnosis, last))
        return nullptr;
    const bool is_certain = first == last && is_dropped(diagnosis, first) && minds_order(diagnosis);
    finding->severity = is_certain ? ZTI_NOTE : ZTI_WARNING;
    finding->message = SAY(report, "%s; %s%s drops %s that needs it", finding->message,
                           is_certain ? "" : "unless ", flag, is_certain ? "the library" : "all");
    return flag;
}

void refuse_to_guess(const struct diagnosis *diagnosis, const char *flag, zti_severity severity)
{
    struct report *report = diagnosis->report;
    if (flag && severity != ZTI_NOTE && !diagnosis->is_mending && !report->failures.count)
        report_add_failure(report, SAY(report,
                                       "only the linker knows what %s drops; put zti link before "
                                       "the compiler, or give its log too",
                                       flag));
}

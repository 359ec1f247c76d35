#include "jobs/audit/identity/identity.h"

#include "jobs/audit/identity/checks.h"
#include "jobs/audit/identity/suspects.h"

static void check_splits(struct process *process, string_vec *unsplit)
{
    struct link_map *map = process->map;
    for (size_t i = 0; !process->has_failed && i < map->definitions.count; i++) {
        const struct copies *copies = &map->definitions.items[i];
        /* The count comes first, since most symbols are no longer in the cache. */
        if ((copies->count > 1 || process->compares_addresses) &&
            letter_of(copies->symbol) == 'I' && !check_split(process, copies) && copies->count > 1)
            map->arena.failed |= !VEC_PUSH(unsplit, copies->symbol);
    }
}

static void check_vtables(struct process *process, const string_vec *unsplit)
{
    struct link_map *map = process->map;
    struct suspects suspects = {calloc(map->modules.count + 1, sizeof(bool))};
    map->arena.failed |= !suspects.modules;
    if (suspects.modules) {
        suspect_null_slots(process, &suspects);
        suspect_final_classes(process, &suspects, unsplit);
    }
    if (!process->has_failed && (suspects.without_rtti.count || suspects.maybe_final.count))
        process->has_failed = !link_map_load_vtables(map, suspects.modules, process->error);
    for (size_t i = 0; !process->has_failed && i < suspects.without_rtti.count; i++)
        check_null_slot(process, suspects.without_rtti.items[i]);
    for (size_t i = 0; !process->has_failed && i < suspects.maybe_final.count; i++)
        check_final_class(process, suspects.maybe_final.items[i]);
    free(suspects.modules);
    free(suspects.without_rtti.items);
    free(suspects.maybe_final.items);
}

bool check_identities(struct link_map *map, struct report *report, zti_error *error)
{
    struct process process;
    string_vec unsplit = {};
    const bool ok = process_open(&process, map, report, error);
    if (ok) {
        const size_t before = report->findings.count;
        check_runtimes(&process);
        /* Two standard libraries give every one of their types two names. */
        if (report->findings.count > before || !check_standard_libraries(&process))
            check_mismatches(&process);
        check_splits(&process, &unsplit);
        check_name_clashes(&process);
        check_vtables(&process, &unsplit);
    }
    free(unsplit.items);
    process_close(&process);
    return ok && !process.has_failed && arena_ok(&map->arena, error);
}

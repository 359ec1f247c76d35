#include "jobs/audit/identity/identity.h"

#include "jobs/audit/identity/checks.h"

static void check_types(struct process *process, string_vec *unsplit)
{
    struct link_map *map = process->map;
    for (size_t i = 0; !process->has_failed && i < map->definitions.count; i++) {
        const struct copies *copies = &map->definitions.items[i];
        if (letter_of(copies->symbol) != 'I')
            continue;
        check_name_clash(process, copies);
        if (!check_split(process, copies) && copies->count > 1)
            map->arena.failed |= !VEC_PUSH(unsplit, copies->symbol);
    }
}

bool check_identities(struct link_map *map, struct report *report, zti_error *error)
{
    struct process process;
    string_vec unsplit = {0};
    const bool ok = process_open(&process, map, report, error);
    if (ok) {
        check_runtimes(&process);
        check_types(&process, &unsplit);
        check_mismatches(&process);
        check_vtables(&process, &unsplit);
    }
    free(unsplit.items);
    process_close(&process);
    return ok && !process.has_failed && arena_ok(&map->arena, error);
}

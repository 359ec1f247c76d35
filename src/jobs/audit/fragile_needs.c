#include "jobs/audit/fragile_needs.h"

#include "abi/layout.h"
#include "base/str.h"
#include "jobs/audit/explain.h"
#include "jobs/audit/explain_order.h"
#include "jobs/audit/explain_runtime.h"
#include "jobs/audit/link_flags.h"
#include "link/runtimes.h"

struct fragility_check {
    const struct diagnosis *diagnosis;
    struct names seen;
    const bool *is_passed_over; /* by module number; NULL while the link is only being screened */
    bool may_be_early;
    size_t *reached_by; /* by module number: one more than the last library to depend on it */
    loaded_vec queue;
};

static bool warn(struct fragility_check *check, const struct need *need, zti_finding finding,
                 const char *unless)
{
    const size_t known = check->seen.list.count;
    const size_t number = names_add(&check->seen, need_symbol(need));
    if (number == known) {
        finding.severity = ZTI_WARNING;
        finding.message = SAY(check->diagnosis->report, "%s; %s", finding.message, unless);
        report_need(check->diagnosis, need, finding);
    }
    return number != NOT_FOUND;
}

/* The order of a link's files. */

static bool may_be_passed_over(const struct fragility_check *check,
                               const struct loaded_module *provider,
                               const struct loaded_module *user)
{
    if (check->is_passed_over)
        return check->is_passed_over[provider->number];
    return comes_before(&check->diagnosis->order, provider, user) &&
           (is_archive_member(provider) ||
            (provider->cached->is_as_needed && module_is_linked(module_of(provider))));
}

static bool check_place(void *context, const struct occurrence *at)
{
    struct fragility_check *check = context;
    struct link_map *map = check->diagnosis->map;
    const struct occurrence *first = resolve(map, at);
    /* The loader finds a shared library's needs in any other, wherever the linker met it. */
    if (!first || (module_is_linked(module_of(at->loaded)) && !is_archive_member(first->loaded)))
        return true;
    for (const struct occurrence *each = first; each; each = each->next)
        if (is_visible_to(map, each, at) && !may_be_passed_over(check, each->loaded, at->loaded))
            return true;
    check->may_be_early = true;
    if (!check->is_passed_over)
        return false;
    const struct need need = need_at(map, at);
    return warn(check, &need, explain_order(check->diagnosis, first->loaded, at->loaded),
                "so GNU ld and gold fail, if the link has its files in this order");
}

/* Backwards, so that a cure names the last file that needs the library. */
static bool check_each_place(struct fragility_check *check)
{
    const loaded_vec *modules = &check->diagnosis->map->modules;
    for (size_t i = modules->count; i-- > 0;)
        if (modules->items[i]->role == ROLE_INPUT &&
            !(check->is_passed_over && check->is_passed_over[i]) &&
            !each_need_of(modules->items[i], check_place, check))
            return false;
    return true;
}

static bool check_order(struct fragility_check *check, zti_error *error)
{
    const struct diagnosis *diagnosis = check->diagnosis;
    if (!diagnosis->is_complete || !minds_order(diagnosis))
        return true;
    /* Playing the link reads every symbol, so it waits until some library is ahead of its user. */
    check_each_place(check);
    if (!check->may_be_early)
        return true;
    check->is_passed_over = find_passed_over(diagnosis->map, &diagnosis->order, error);
    return check->is_passed_over && (check_each_place(check) || no_memory(error));
}

/* The runtime that was assumed. */

static bool check_runtime(struct diagnosis *diagnosis, zti_error *error)
{
    const struct link_map *map = diagnosis->map;
    if (map->cache->link->cxx || !map->cache->asked_driver)
        return true;
    for (size_t i = 0; i < map->modules.count; i++) {
        const struct module *module = module_of(map->modules.items[i]);
        if (!module->imported_vtable || module->info.kind != ZTI_MODULE_OBJECT)
            continue;
        if (!looks_freestanding(map, &diagnosis->is_freestanding, error))
            return false;
        zti_finding finding = explain_no_runtime(diagnosis);
        finding.severity = ZTI_WARNING;
        finding.file = name_of(diagnosis, map->modules.items[i]);
        finding.symbol = module->imported_vtable;
        finding.message = "the code looks freestanding, and its type_info needs a C++ runtime; zti "
                          "assumed the compiler's, and --cxx would name the real link";
        if (diagnosis->is_freestanding && (link_map_runtime(map, nullptr) || map->why_no_runtime))
            report_add(diagnosis->report, finding);
        break;
    }
    return true;
}

/* Libraries that were named together, though one does not ask for the other. */

static bool mark_dependencies(struct fragility_check *check, struct loaded_module *root)
{
    const size_t mark = root->number + 1;
    loaded_vec *queue = &check->queue;
    if (check->reached_by[root->number] == mark)
        return true;
    check->reached_by[root->number] = mark;
    queue->count = 0;
    bool ok = VEC_PUSH(queue, root);
    for (size_t i = 0; ok && i < queue->count; i++)
        for (size_t j = 0; ok && j < module_of(queue->items[i])->linkage.dependency_count; j++) {
            struct loaded_module *next = queue->items[i]->dependencies[j];
            if (next && check->reached_by[next->number] != mark) {
                check->reached_by[next->number] = mark;
                ok = VEC_PUSH(queue, next);
            }
        }
    return ok;
}

static bool check_dependency(void *context, const struct occurrence *at)
{
    struct fragility_check *check = context;
    struct link_map *map = check->diagnosis->map;
    const struct occurrence *first = resolve(map, at);
    if (!first || first->loaded->role != ROLE_INPUT || is_in_runtime(first->loaded))
        return true;
    if (!mark_dependencies(check, map->modules.items[at->loaded->number]))
        return false;
    for (const struct occurrence *each = first; each; each = each->next)
        if (check->reached_by[each->loaded->number] == at->loaded->number + 1)
            return true;
    const struct need need = need_at(map, at);
    const struct unlinked_library unlinked = {loaded_path(first->loaded)};
    return warn(check, &need, explain_unlinked(check->diagnosis, &need, &unlinked),
                "so it loads only in a program that has that library already");
}

/* A library that another depends on is loaded among that one's dependencies, and sees them. */
static bool check_dependencies(struct fragility_check *check, zti_error *error)
{
    const struct link_map *map = check->diagnosis->map;
    if (map->program || map->missing.count || map->cache->inputs.count < 2)
        return true;
    bool *is_needed = calloc(map->modules.count, sizeof *is_needed);
    check->reached_by = calloc(map->modules.count, sizeof *check->reached_by);
    bool ok = is_needed && check->reached_by;
    for (size_t i = 0; ok && i < map->modules.count; i++) {
        const struct loaded_module *loaded = map->modules.items[i];
        for (size_t j = 0; j < module_of(loaded)->linkage.dependency_count; j++)
            if (loaded->dependencies[j])
                is_needed[loaded->dependencies[j]->number] = true;
    }
    for (size_t i = 0; ok && i < map->modules.count; i++)
        if (map->modules.items[i]->role == ROLE_INPUT && !is_needed[i])
            ok = each_need_of(map->modules.items[i], check_dependency, check);
    free(is_needed);
    return ok || no_memory(error);
}

bool report_fragile_needs(struct diagnosis *diagnosis, zti_error *error)
{
    struct fragility_check check = {diagnosis};
    const bool ok = diagnosis->map->is_link
                        ? check_order(&check, error) && check_runtime(diagnosis, error)
                        : check_dependencies(&check, error);
    names_free(&check.seen);
    free(check.reached_by);
    free(check.queue.items);
    return ok;
}

#include "jobs/audit/doubts.h"

#include "abi/layout.h"
#include "base/str.h"
#include "jobs/audit/explain.h"
#include "jobs/audit/explain_runtime.h"

struct doubting {
    const struct scene *scene;
    struct names seen;
    bool as_needed;
    const bool *is_passed_over; /* by module number; NULL while the link is only being screened */
    bool may_be_early;
    size_t *reached_by; /* by module number: one more than the last library to depend on it */
    loaded_vec queue;
};

static bool warn(struct doubting *doubting, const struct need *need, zti_finding finding,
                 const char *unless)
{
    const size_t known = doubting->seen.list.count;
    const size_t number = names_add(&doubting->seen, need_symbol(need));
    if (number == known) {
        finding.severity = ZTI_WARNING;
        finding.message = SAY(doubting->scene->report, "%s; %s", finding.message, unless);
        report_need(doubting->scene, need, finding);
    }
    return number != NOT_FOUND;
}

/* The order of a link's files. */

static bool may_be_passed_over(const struct doubting *doubting,
                               const struct loaded_module *provider,
                               const struct loaded_module *user)
{
    if (doubting->is_passed_over)
        return doubting->is_passed_over[provider->number];
    return comes_before(&doubting->scene->order, provider, user) &&
           (is_archive_member(provider) ||
            (doubting->as_needed && module_is_linked(module_of(provider))));
}

static bool doubt_place(void *context, const struct occurrence *at)
{
    struct doubting *doubting = context;
    struct link_map *map = doubting->scene->map;
    const struct occurrence *first = resolve(map, at);
    /* The loader finds a shared library's needs in any other, wherever the linker met it. */
    if (!first || (module_is_linked(module_of(at->loaded)) && !is_archive_member(first->loaded)))
        return true;
    for (const struct occurrence *each = first; each; each = each->next)
        if (is_visible_to(map, each, at) && !may_be_passed_over(doubting, each->loaded, at->loaded))
            return true;
    doubting->may_be_early = true;
    if (!doubting->is_passed_over)
        return false;
    const struct need need = need_at(map, at);
    return warn(doubting, &need, explain_order(doubting->scene, first->loaded, at->loaded),
                "so GNU ld and gold fail, if the link has its files in this order");
}

/* As the compiler leaves it for the user's files, which come before its own libraries. */
static bool links_as_needed(const struct driver *driver)
{
    bool as_needed = false;
    for (size_t i = 0; i < driver->linker_words.count; i++) {
        const char *word = driver->linker_words.items[i];
        if (starts_with(word, "-l"))
            break;
        if (matches_any("--as-needed --no-as-needed", word))
            as_needed = equal(word, "--as-needed");
    }
    return as_needed;
}

static bool minds_order(const struct scene *scene)
{
    const struct driver *driver = &scene->map->cache->driver;
    bool is_lenient = driver->uses_lld;
    for (size_t i = 0; i < driver->linker_words.count; i++)
        is_lenient |= matches_any("-fuse-ld=mold -(", driver->linker_words.items[i]);
    /* Compilers use these two for their own libraries, so only the user's words count. */
    is_lenient |=
        driver->command && matches_any("*mold* *-start-group* *-whole-archive*", driver->command);
    return scene->cures->group && !is_lenient;
}

/* Backwards, so that a cure names the last file that needs the library. */
static bool doubt_each_place(struct doubting *doubting)
{
    const loaded_vec *modules = &doubting->scene->map->modules;
    for (size_t i = modules->count; i-- > 0;)
        if (modules->items[i]->role == ROLE_INPUT &&
            !(doubting->is_passed_over && doubting->is_passed_over[i]) &&
            !each_need_of(modules->items[i], doubt_place, doubting))
            return false;
    return true;
}

static bool doubt_order(struct doubting *doubting, zti_error *error)
{
    const struct scene *scene = doubting->scene;
    if (!scene->is_complete || !minds_order(scene))
        return true;
    doubting->as_needed = links_as_needed(&scene->map->cache->driver);
    /* Playing the link reads every symbol, so it waits until some library is ahead of its user. */
    doubt_each_place(doubting);
    if (!doubting->may_be_early)
        return true;
    doubting->is_passed_over =
        find_passed_over(scene->map, &scene->order, doubting->as_needed, error);
    return doubting->is_passed_over && (doubt_each_place(doubting) || no_memory(error));
}

/* The runtime that was assumed. */

static bool doubt_runtime(struct scene *scene, zti_error *error)
{
    const struct link_map *map = scene->map;
    if (map->cache->link->cxx || !map->cache->asked_driver)
        return true;
    for (size_t i = 0; i < map->modules.count; i++) {
        const struct module *module = module_of(map->modules.items[i]);
        if (!module->imported_vtable || module->info.kind != ZTI_MODULE_OBJECT)
            continue;
        if (!looks_freestanding(map, &scene->is_freestanding, error))
            return false;
        zti_finding finding = explain_no_runtime(scene);
        finding.severity = ZTI_WARNING;
        finding.file = name_of(scene, map->modules.items[i]);
        finding.symbol = module->imported_vtable;
        finding.message = "the code looks freestanding, and its type_info needs a C++ runtime; zti "
                          "assumed the compiler's, and --cxx would name the real link";
        if (scene->is_freestanding && (link_map_runtime(map, NULL) || map->why_no_runtime))
            report_add(scene->report, finding);
        break;
    }
    return true;
}

/* Libraries that were named together, though one does not ask for the other. */

static bool mark_dependencies(struct doubting *doubting, struct loaded_module *root)
{
    const size_t mark = root->number + 1;
    loaded_vec *queue = &doubting->queue;
    if (doubting->reached_by[root->number] == mark)
        return true;
    doubting->reached_by[root->number] = mark;
    queue->count = 0;
    bool ok = VEC_PUSH(queue, root);
    for (size_t i = 0; ok && i < queue->count; i++)
        for (size_t j = 0; ok && j < module_of(queue->items[i])->linkage.dependency_count; j++) {
            struct loaded_module *next = queue->items[i]->dependencies[j];
            if (next && doubting->reached_by[next->number] != mark) {
                doubting->reached_by[next->number] = mark;
                ok = VEC_PUSH(queue, next);
            }
        }
    return ok;
}

static bool doubt_dependency(void *context, const struct occurrence *at)
{
    struct doubting *doubting = context;
    struct link_map *map = doubting->scene->map;
    const struct occurrence *first = resolve(map, at);
    if (!first || first->loaded->role != ROLE_INPUT || is_in_runtime(first->loaded))
        return true;
    if (!mark_dependencies(doubting, map->modules.items[at->loaded->number]))
        return false;
    for (const struct occurrence *each = first; each; each = each->next)
        if (doubting->reached_by[each->loaded->number] == at->loaded->number + 1)
            return true;
    const struct need need = need_at(map, at);
    const struct offer offer = {loaded_path(first->loaded)};
    return warn(doubting, &need, explain_offer(doubting->scene, &need, &offer),
                "so it loads only in a program that has that library already");
}

/* A library that another depends on is loaded among that one's dependencies, and sees them. */
static bool doubt_dependencies(struct doubting *doubting, zti_error *error)
{
    const struct link_map *map = doubting->scene->map;
    if (map->program || map->missing.count || map->cache->inputs.count < 2)
        return true;
    bool *is_needed = calloc(map->modules.count, sizeof *is_needed);
    doubting->reached_by = calloc(map->modules.count, sizeof *doubting->reached_by);
    bool ok = is_needed && doubting->reached_by;
    for (size_t i = 0; ok && i < map->modules.count; i++) {
        const struct loaded_module *loaded = map->modules.items[i];
        for (size_t j = 0; j < module_of(loaded)->linkage.dependency_count; j++)
            if (loaded->dependencies[j])
                is_needed[loaded->dependencies[j]->number] = true;
    }
    for (size_t i = 0; ok && i < map->modules.count; i++)
        if (map->modules.items[i]->role == ROLE_INPUT && !is_needed[i])
            ok = each_need_of(map->modules.items[i], doubt_dependency, doubting);
    free(is_needed);
    return ok || no_memory(error);
}

bool report_doubts(struct scene *scene, zti_error *error)
{
    struct doubting doubting = {scene};
    const bool ok = scene->map->is_link
                        ? doubt_order(&doubting, error) && doubt_runtime(scene, error)
                        : doubt_dependencies(&doubting, error);
    names_free(&doubting.seen);
    free(doubting.reached_by);
    free(doubting.queue.items);
    return ok;
}

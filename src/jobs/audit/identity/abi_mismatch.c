/* abi-mismatch: two modules use one type under two names, which no runtime takes for one. */
#include "abi/dialect.h"
#include "abi/layout.h"
#include "abi/name_traits.h"
#include "abi/spell.h"
#include "base/str.h"
#include "jobs/audit/identity/checks.h"
#include "jobs/audit/identity/usage.h"

/* The first copy that was met of a type, under any of its names. */
struct namesake {
    struct occurrence copy;
    bool is_reported;
};

struct comparison {
    struct process *process;
    struct names keys;
    VEC(struct namesake) firsts; /* by number in keys */
};

static bool names_nullptr(const char *name)
{
    return strstr(name, "LDn") != nullptr;
}

/* The plug-ins of a host that has no C++ of its own, such as Python, are seldom built together. */
static bool are_strangers(const struct process *process, const struct loaded_module *a,
                          const struct loaded_module *b)
{
    const struct loaded_module *host = process->map->program;
    return a->scope != b->scope && a->global_since > b->scope && b->global_since > a->scope &&
           !(host && (module_of(host)->records.count || linked_family(module_of(host))));
}

static void report_mismatch(struct process *process, const struct occurrence *first,
                            const struct occurrence *second)
{
    struct report *report = process->report;
    const char *spellings[] = {spell_type(&report->arena, nullptr, first->record->symbol),
                               spell_type(&report->arena, nullptr, second->record->symbol)};
    const struct mismatch mismatch = explain_mismatch(
        &report->arena, (struct name_in_file){spellings[0], loaded_path(first->loaded)},
        (struct name_in_file){spellings[1], loaded_path(second->loaded)});
    const bool is_doubtful = are_strangers(process, first->loaded, second->loaded) &&
                             !names_nullptr(second->record->symbol);
    report_add(
        report,
        (zti_finding){"abi-mismatch", is_doubtful ? ZTI_WARNING : ZTI_ERROR,
                      .file = loaded_path(second->loaded), .symbol = second->record->symbol,
                      .expected = SAY(report, "%s", first->record->symbol),
                      .found = SAY(report, "%s", second->record->symbol), .cure = mismatch.cure,
                      .message = SAY(report, "one type has two names, because %s; %s", mismatch.why,
                                     is_doubtful
                                         ? "if an object of it passed between them, catch, "
                                           "dynamic_cast and typeid == would fail"
                                         : "catch, dynamic_cast and typeid == fail between them")});
}

static bool has_type(const struct process *process, const struct loaded_module *loaded,
                     const zti_typeinfo *record)
{
    return copy_in(copies_of(process->map, record->symbol), loaded) != nullptr;
}

static void compare(struct comparison *comparison, const struct occurrence *copy)
{
    struct process *process = comparison->process;
    struct arena *arena = &process->map->arena;
    const char *name = name_in(copy->record->symbol);
    if ((traits_of_name(name) & (ZTI_PRIVATE | ZTI_LAMBDA)) || origin_of_name(name).is_reserved)
        return;
    const char *key = arena_format(arena, "%zu %s", member_of(process, copy->loaded)->side,
                                   neutral_name(arena, name));
    const size_t number = names_find(&comparison->keys, key);
    if (number >= comparison->firsts.count) {
        arena->failed |= !VEC_PUSH(&comparison->firsts, (struct namesake){*copy}) ||
                         !remember(process, &comparison->keys, key);
        return;
    }
    struct namesake *first = &comparison->firsts.items[number];
    /* A module that has both names was built for both. */
    if (first->is_reported || has_type(process, copy->loaded, first->copy.record) ||
        has_type(process, first->copy.loaded, copy->record) ||
        !is_shareable(process, &first->copy) || !is_shareable(process, copy) ||
        (is_incidental(process, &first->copy) && is_incidental(process, copy)))
        return;
    first->is_reported = true;
    report_mismatch(process, &first->copy, copy);
}

static bool shows_dialect(const char *name)
{
    return may_show_dialect(name) && !names_nullptr(name);
}

/* Keys are costly. A name without a mark matters only in a module that has no marked ones. */
static void compare_module(struct comparison *comparison, const struct loaded_module *loaded)
{
    const record_vec *records = &module_of(loaded)->records;
    bool has_marks = false;
    for (size_t i = 0; !has_marks && i < records->count; i++)
        has_marks = shows_dialect(name_in(records->items[i].symbol));
    for (size_t i = 0; !comparison->process->map->arena.failed && i < records->count; i++) {
        const char *name = name_in(records->items[i].symbol);
        if (is_own(&records->items[i]) &&
            (has_marks ? may_show_dialect(name) : may_have_other_name(name)))
            compare(comparison, &(struct occurrence){&records->items[i], loaded});
    }
}

void check_mismatches(struct process *process)
{
    const struct link_map *map = process->map;
    struct comparison comparison = {process};
    for (size_t i = 0; i < map->modules.count; i++) {
        const struct loaded_module *loaded = map->modules.items[i];
        if (module_is_linked(module_of(loaded)) && !is_runtime_library(loaded))
            compare_module(&comparison, loaded);
    }
    names_free(&comparison.keys);
    free(comparison.firsts.items);
}

/*
 * Faults of dynamic_cast that lie in a vtable: one whose type_info slot is null, and two of one
 * class where Clang compares their addresses. Decoding vtables is costly, so it is done only for
 * the modules that symbols and type_info make suspect.
 */
#include "abi/layout.h"
#include "abi/name_traits.h"
#include "base/str.h"
#include "decode/decode.h"
#include "jobs/audit/identity/checks.h"
#include "jobs/audit/identity/usage.h"

enum { FIRST_CLANG_TO_COMPARE_VTABLES = 17 };

struct suspects {
    bool *modules;                        /* by number */
    string_vec without_rtti, maybe_final; /* names of classes */
};

static bool compares_vtables(const struct loaded_module *loaded)
{
    const struct module *module = module_of(loaded);
    return module_is_linked(module) && module->decoder &&
           decoder_image(module->decoder)->clang_version >= FIRST_CLANG_TO_COMPARE_VTABLES;
}

static bool is_users_class(const char *name)
{
    return !(traits_of_name(name) & ZTI_PRIVATE) && !origin_of_name(name).is_standard;
}

/* A true definition of the class's type_info in some module other than `loaded`, or NULL. */
static const struct occurrence *rtti_elsewhere(const struct copies *type_infos,
                                               const struct loaded_module *loaded)
{
    const struct occurrence *each = type_infos ? type_infos->items : NULL;
    while (each && (each->loaded == loaded || (each->record->traits & ZTI_INCOMPLETE)))
        each = each->next;
    return each;
}

/* A vtable that has a type_info makes its module define or import one. */
static bool lacks_rtti(struct process *process, const struct occurrence *vtable)
{
    const char *name = name_in(vtable->record->symbol);
    const record_vec *records = &module_of(vtable->loaded)->records;
    bool has_any = copy_in(copies_named(process->map, 'I', name), vtable->loaded) != NULL;
    for (size_t i = 0; !has_any && i < records->count; i++)
        has_any = !is_own(&records->items[i]) && equal(name_in(records->items[i].symbol), name);
    return !has_any && module_has_contents(module_of(vtable->loaded));
}

static void suspect(struct process *process, struct suspects *suspects, string_vec *list,
                    const struct copies *copies)
{
    process->map->arena.failed |= !VEC_PUSH(list, name_in(copies->symbol));
    for (size_t i = 0; i < copies->count; i++)
        suspects->modules[copies->items[i].loaded->number] = true;
}

static void suspect_null_slots(struct process *process, struct suspects *suspects)
{
    const struct link_map *map = process->map;
    for (size_t i = 0; i < map->definitions.count; i++) {
        const struct copies *vtables = &map->definitions.items[i];
        if (letter_of(vtables->symbol) != 'V')
            continue;
        const struct copies *type_infos = copies_named(map, 'I', name_in(vtables->symbol));
        const struct occurrence *each = vtables->items;
        while (each && !(rtti_elsewhere(type_infos, each->loaded) && lacks_rtti(process, each)))
            each = each->next;
        if (each && is_users_class(name_in(vtables->symbol)))
            suspect(process, suspects, &suspects->without_rtti, vtables);
    }
}

static void note_bases(struct process *process, struct names *bases)
{
    for (size_t i = 0; i < process->map->modules.count; i++) {
        need_contents(process, process->map->modules.items[i]);
        const record_vec *records = &module_of(process->map->modules.items[i])->records;
        for (size_t j = 0; j < records->count; j++)
            for (size_t k = 0; k < records->items[j].base_count; k++)
                if (records->items[j].bases[k].symbol)
                    remember(process, bases, records->items[j].bases[k].symbol);
    }
}

/* Only a class with a base is cast to, and one that is a base is not final. */
static void suspect_final_classes(struct process *process, struct suspects *suspects,
                                  const string_vec *unsplit)
{
    struct names bases = {0};
    for (size_t i = 0; i < unsplit->count; i++) {
        const struct copies *copies = copies_of(process->map, unsplit->items[i]);
        const struct occurrence *each = copies->items;
        while (each && !compares_vtables(each->loaded))
            each = each->next;
        if (each)
            need_record(process, each);
        if (!each || !each->record->base_count || !is_users_class(name_in(copies->symbol)) ||
            !is_shareable(process, each))
            continue;
        if (!bases.list.count)
            note_bases(process, &bases);
        if (!names_has(&bases, copies->symbol))
            suspect(process, suspects, &suspects->maybe_final, copies);
    }
    names_free(&bases);
}

static bool look_for_cast(void *context, const struct symbol *symbol)
{
    bool *casts = context;
    *casts = equal(symbol->name, "__dynamic_cast");
    return !*casts;
}

/* A module that has the class's vtable may hold the type_info for that alone. */
static bool may_use_rtti(struct process *process, const struct copies *vtables,
                         const struct loaded_module *loaded)
{
    struct member *member = member_of(process, loaded);
    if (!member->knows_casts)
        scan_symbols(process, loaded, look_for_cast, &member->casts);
    member->knows_casts = true;
    return member->casts || !copy_in(vtables, loaded);
}

static void report_null_slot(struct process *process, const struct occurrence *vtable,
                             const struct occurrence *rtti)
{
    struct report *report = process->report;
    const char *owner = module_name(&report->arena, module_of(vtable->loaded));
    const char *doubt =
        module_of(vtable->loaded)->info.member ? ", if the link takes the member"
        : may_use_rtti(process, copies_of(process->map, vtable->record->symbol), rtti->loaded)
            ? ""
            : ", if one is ever given to them";
    report_add(
        report,
        (zti_finding){
            "no-rtti", doubt[0] ? ZTI_WARNING : ZTI_ERROR, .file = owner,
            .symbol = vtable->record->symbol,
            .message = SAY(
                report,
                "%s has the class's vtable from code built with -fno-rtti, and %s has RTTI for the "
                "class; dynamic_cast and typeid crash on an object that uses that vtable%s",
                owner, module_name(&report->arena, module_of(rtti->loaded)), doubt),
            .cure =
                SAY(report,
                    "build %s with -frtti, or give the class a key function in code that has RTTI",
                    owner)});
}

/* Another module's vtable may take the place of the faulty one. */
static void check_null_slot(struct process *process, const char *name)
{
    const struct link_map *map = process->map;
    const struct copies *type_infos = copies_named(map, 'I', name);
    for (size_t i = 0; i < type_infos->count; i++)
        need_contents(process, type_infos->items[i].loaded);
    for (const struct occurrence *each = copies_named(map, 'V', name)->items; each;
         each = each->next) {
        const struct occurrence *rtti = rtti_elsewhere(type_infos, each->loaded);
        const struct occurrence *used = resolve(map, each);
        if (rtti && !each->loaded->left_out && (!used || used == each) &&
            lacks_rtti(process, each)) {
            report_null_slot(process, each, rtti);
            return;
        }
    }
}

static void report_two_vtables(struct process *process, const struct occurrence *first,
                               const struct occurrence *second)
{
    struct report *report = process->report;
    const struct split_cause cause =
        process->map->loader->explain_split(&report->arena, first, second);
    report_add(
        report,
        (zti_finding){
            "split-identity", ZTI_WARNING, .file = loaded_path(second->loaded),
            .symbol = second->record->symbol,
            .message = SAY(report,
                           "%s and %s each use their own vtable, because %s; if the class is "
                           "final, Clang %d and later "
                           "cast to it by comparing vtables, and dynamic_cast fails between them",
                           loaded_path(first->loaded), loaded_path(second->loaded), cause.why,
                           FIRST_CLANG_TO_COMPARE_VTABLES),
            .cure = SAY(report, "%s; or build with -fno-assume-unique-vtables", cause.cure)});
}

static void check_final_class(struct process *process, const char *name)
{
    const struct link_map *map = process->map;
    const struct copies *vtables = copies_named(map, 'V', name);
    const struct occurrence *caster = vtables ? vtables->items : NULL;
    while (caster && !compares_vtables(caster->loaded))
        caster = caster->next;
    const struct occurrence *expected = caster ? map->loader->bind(map, caster) : NULL;
    for (const struct occurrence *each = expected ? vtables->items : NULL; each;
         each = each->next) {
        if (!is_shareable(process, each) ||
            member_of(process, each->loaded)->side != member_of(process, caster->loaded)->side)
            continue;
        const struct occurrence *used = map->loader->bind(map, each);
        if (used && used->loaded != expected->loaded) {
            report_two_vtables(process, used < expected ? used : expected,
                               used < expected ? expected : used);
            return;
        }
    }
}

void check_vtables(struct process *process, const string_vec *unsplit)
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

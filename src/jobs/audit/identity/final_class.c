/* split-identity: a class has two vtables, and Clang casts to a final class by comparing them. */
#include "abi/layout.h"
#include "decode/decode.h"
#include "jobs/audit/identity/suspects.h"
#include "jobs/audit/identity/usage.h"

enum { FIRST_CLANG_TO_COMPARE_VTABLES = 17 };

static bool compares_vtables(const struct loaded_module *loaded)
{
    const struct module *module = module_of(loaded);
    return module_is_linked(module) && module->decoder &&
           decoder_image(module->decoder)->clang_version >= FIRST_CLANG_TO_COMPARE_VTABLES;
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
void suspect_final_classes(struct process *process, struct suspects *suspects,
                           const string_vec *unsplit)
{
    struct names bases = {};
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

static void report_two_vtables(struct process *process, const struct occurrence *first,
                               const struct occurrence *second)
{
    struct report *report = process->report;
    const struct split_cause cause =
        process->map->loader->explain_split(process->map, &report->arena, first, second);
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

void check_final_class(struct process *process, const char *name)
{
    const struct link_map *map = process->map;
    const struct copies *vtables = copies_named(map, 'V', name);
    const struct occurrence *caster = vtables ? vtables->items : nullptr;
    while (caster && !compares_vtables(caster->loaded))
        caster = caster->next;
    const struct occurrence *expected = caster ? map->loader->bind(map, caster) : nullptr;
    for (const struct occurrence *each = expected ? vtables->items : nullptr; each;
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

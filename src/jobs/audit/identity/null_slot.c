/* no-rtti: a vtable's type_info slot is null, and another module has RTTI for the class. */
#include "abi/layout.h"
#include "base/str.h"
#include "decode/decode.h"
#include "format/format.h"
#include "jobs/audit/identity/suspects.h"
#include "jobs/audit/identity/usage.h"

/* A true definition of the class's type_info in some module other than `loaded`, or NULL. */
static const struct occurrence *rtti_elsewhere(const struct copies *type_infos,
                                               const struct loaded_module *loaded)
{
    const struct occurrence *each = type_infos ? type_infos->items : nullptr;
    while (each && (each->loaded == loaded || (each->record->traits & ZTI_INCOMPLETE)))
        each = each->next;
    return each;
}

/* The slot is the second word, unless the class has virtual bases. */
static bool points_at(const struct image *image, const zti_typeinfo *vtable,
                      const zti_typeinfo *type_info)
{
    enum { MOST_OFFSETS = 256 };
    const unsigned word = layout_of(&image->target).word;
    for (uint64_t at = word; at < vtable->size && at < (uint64_t)MOST_OFFSETS * word; at += word) {
        const struct pointer pointer = pointer_at(image, vtable->address + at);
        if (pointer.has_place && pointer.place == type_info->address)
            return true;
    }
    return false;
}

/* A quick test. A module may have the type_info from one source file, and the vtable from another.
 */
static bool may_lack_rtti(const struct copies *type_infos, const struct occurrence *vtable)
{
    const struct module *module = module_of(vtable->loaded);
    const struct occurrence *own = copy_in(type_infos, vtable->loaded);
    if (!module->decoder || (own && (!module_is_linked(module) || !vtable->record->size ||
                                     module->target.relative_vtables)))
        return false;
    if (own)
        return !points_at(decoder_image(module->decoder), vtable->record, own->record);
    for (size_t i = 0; i < module->records.count; i++)
        if (!is_own(&module->records.items[i]) &&
            equal(module->records.items[i].symbol, type_infos->symbol))
            return false;
    return true;
}

/* Once the module's vtables are decoded. */
static bool has_null_slot(const struct occurrence *copy)
{
    const struct vtable *vtable =
        &module_of(copy->loaded)->vtables.items[copy->record - copy->loaded->vtables.items];
    for (size_t i = 0; i < vtable->info.entry_count; i++)
        if (vtable->entries[i].role == ZTI_ROLE_RTTI)
            return !vtable->entries[i].symbol &&
                   !(vtable->entries[i].flags & ZTI_ENTRY_HAS_ADDRESS);
    return false;
}

void suspect_null_slots(struct process *process, struct suspects *suspects)
{
    const struct link_map *map = process->map;
    for (size_t i = 0; i < map->definitions.count; i++) {
        const struct copies *vtables = &map->definitions.items[i];
        if (letter_of(vtables->symbol) != 'V')
            continue;
        const struct copies *type_infos = copies_named(map, 'I', name_in(vtables->symbol));
        const struct occurrence *each = vtables->items;
        while (each &&
               !(rtti_elsewhere(type_infos, each->loaded) && may_lack_rtti(type_infos, each)))
            each = each->next;
        if (each && is_users_class(name_in(vtables->symbol)))
            suspect(process, suspects, &suspects->without_rtti, vtables);
    }
}

static bool note_call(void *context, const struct symbol *symbol)
{
    struct member *member = context;
    member->casts |= equal(symbol->name, "__dynamic_cast");
    member->catches |= equal(symbol->name, "__cxa_begin_catch");
    return !member->casts;
}

/*
 * A module that has the class's vtable may hold the type_info for that alone. And even -fno-rtti
 * code has a type_info for what it throws, so a catch needs nothing from the vtable.
 */
static bool may_use_slot(struct process *process, const struct occurrence *vtable,
                         const struct occurrence *rtti)
{
    const struct link_map *map = process->map;
    struct member *member = member_of(process, rtti->loaded);
    if (!member->knows_calls)
        scan_symbols(process, rtti->loaded, note_call, member);
    member->knows_calls = true;
    const bool is_caught =
        member->catches && copy_in(copies_of(map, rtti->record->symbol), vtable->loaded);
    return member->casts ||
           !(is_caught || copy_in(copies_of(map, vtable->record->symbol), rtti->loaded));
}

static void report_null_slot(struct process *process, const struct occurrence *vtable,
                             const struct occurrence *rtti)
{
    struct report *report = process->report;
    const char *owner = module_name(&report->arena, module_of(vtable->loaded));
    const char *doubt = module_of(vtable->loaded)->info.member ? ", if the link takes the member"
                        : may_use_slot(process, vtable, rtti)  ? ""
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
void check_null_slot(struct process *process, const char *name)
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
            each->loaded->vtables.count && has_null_slot(each)) {
            report_null_slot(process, each, rtti);
            return;
        }
    }
}

/* name-clash: two types have one name, and the process takes them for one. */
#include "abi/layout.h"
#include "abi/name_traits.h"
#include "jobs/audit/identity/checks.h"
#include "jobs/audit/identity/usage.h"

/* GCC starts the name of a private type with a star, which makes libstdc++ go by its address. */
static bool is_marked_private(const struct occurrence *copy)
{
    return !copy->record->name || copy->record->name[0] == '*';
}

static bool compares_text(const struct process *process, const struct occurrence *copy)
{
    const struct member *member = member_of(process, copy->loaded);
    return member->family && !member->family->compares_addresses;
}

static const char *holders(struct report *report, const struct occurrence *a,
                           const struct occurrence *b)
{
    return a->loaded == b->loaded
               ? SAY(report, "two source files of %s", loaded_path(a->loaded))
               : SAY(report, "%s and %s", loaded_path(a->loaded), loaded_path(b->loaded));
}

static zti_finding clash_of_private_types(struct process *process, const struct occurrence *a,
                                          const struct occurrence *b)
{
    const bool is_one_object = a->loaded == b->loaded && a->record->address == b->record->address;
    if (is_one_object || !compares_text(process, b) ||
        (is_marked_private(a) && is_marked_private(b)))
        return (zti_finding){0};
    return (zti_finding){
        .message = SAY(
            process->report,
            "%s each have a private type of this name, which Clang does not mark as private; "
            "libstdc++ compares names, so if an object of one met a catch, dynamic_cast or typeid "
            "for the other, it would be taken for that",
            holders(process->report, a, b)),
        .cure = "rename one of the two",
    };
}

static zti_finding clash_of_shapes(struct process *process, const struct occurrence *a,
                                   const struct occurrence *b)
{
    const struct link_map *map = process->map;
    if (have_same_shape(a->record, b->record))
        return (zti_finding){0};
    /* Only the pointers to a class show that its type_info is a stand-in for an incomplete one. */
    need_contents(process, a->loaded);
    need_contents(process, b->loaded);
    if (!is_shareable(process, a) || !is_shareable(process, b) ||
        (!compares_text(process, b) &&
         map->loader->identity(map, a) != map->loader->identity(map, b)))
        return (zti_finding){0};
    return (zti_finding){
        .message = SAY(
            process->report,
            "%s define types of this name with different bases or layouts, and the runtime takes "
            "them for one; a catch or dynamic_cast of the one as the other would corrupt memory",
            holders(process->report, a, b)),
        .cure = "if they are one type, build both from the same header; if not, rename one or give "
                "it a namespace",
    };
}

void check_name_clash(struct process *process, const struct copies *copies)
{
    if (copies->count == 1 || process->map->is_link)
        return;
    const uint32_t traits = traits_of_type(copies->items->record);
    if ((traits & ZTI_LAMBDA) || origin_of_name(name_in(copies->symbol)).is_reserved)
        return;
    new_round(process);
    for (const struct occurrence *copy = copies->items; copy; copy = copy->next) {
        need_record(process, copy);
        if (copy->record->traits & (ZTI_INCOMPLETE | ZTI_OLD_VERSION))
            continue;
        const struct occurrence *first = first_on_side(process, (struct view){copy}).copy;
        if (first == copy)
            continue;
        zti_finding finding = traits & ZTI_PRIVATE ? clash_of_private_types(process, first, copy)
                                                   : clash_of_shapes(process, first, copy);
        if (!finding.message)
            continue;
        finding.code = "name-clash";
        finding.severity = ZTI_WARNING;
        finding.file = loaded_path(copy->loaded);
        finding.symbol = copies->symbol;
        report_add(process->report, finding);
        return;
    }
}

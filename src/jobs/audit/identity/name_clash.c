/* name-clash: two types have one name, and the process takes them for one. */
#include "abi/layout.h"
#include "abi/name_traits.h"
#include "base/str.h"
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

/* The copy, and the first of its name that it clashes with. */
struct clash {
    const struct occurrence *first, *second;
    bool is_private;
};

static bool private_types_clash(struct process *process, const struct occurrence *a,
                                const struct occurrence *b)
{
    const bool is_one_object = a->loaded == b->loaded && a->record->address == b->record->address;
    return !is_one_object && compares_text(process, b) &&
           !(is_marked_private(a) && is_marked_private(b));
}

static bool shapes_clash(struct process *process, const struct occurrence *a,
                         const struct occurrence *b)
{
    const struct link_map *map = process->map;
    if (have_same_shape(a->record, b->record))
        return false;
    /* Only the pointers to a class show that its type_info is a stand-in for an incomplete one. */
    need_contents(process, a->loaded);
    need_contents(process, b->loaded);
    return is_shareable(process, a) && is_shareable(process, b) &&
           (compares_text(process, b) ||
            map->loader->identity(map, a) == map->loader->identity(map, b));
}

static struct clash find_clash(struct process *process, const struct copies *copies)
{
    const uint32_t traits = traits_of_type(copies->items->record);
    const bool is_private = traits & ZTI_PRIVATE;
    if ((traits & ZTI_LAMBDA) || origin_of_name(name_in(copies->symbol)).is_reserved)
        return (struct clash){};
    new_round(process);
    for (const struct occurrence *copy = copies->items; copy; copy = copy->next) {
        need_record(process, copy);
        if (copy->record->traits & (ZTI_INCOMPLETE | ZTI_OLD_VERSION))
            continue;
        const struct occurrence *first = first_on_side(process, (struct view){copy}).copy;
        if (first != copy &&
            (is_private ? private_types_clash : shapes_clash)(process, first, copy))
            return (struct clash){first, copy, is_private};
    }
    return (struct clash){};
}

static int compare_causes(const struct clash *a, const struct clash *b)
{
    const size_t keys[][2] = {{a->first->loaded->number, b->first->loaded->number},
                              {a->second->loaded->number, b->second->loaded->number},
                              {a->is_private, b->is_private}};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (keys[i][0] != keys[i][1])
            return keys[i][0] < keys[i][1] ? -1 : 1;
    return 0;
}

static int compare_clashes(const void *left, const void *right)
{
    const struct clash *a = left;
    const struct clash *b = right;
    const int order = compare_causes(a, b);
    return order ? order : strcmp(a->first->record->symbol, b->first->record->symbol);
}

/* They all have one cause. */
static void report_clashes(struct report *report, const struct clash *clashes, size_t count)
{
    enum { MOST_BY_CHANCE = 100 };
    const struct loaded_module *a = clashes->first->loaded;
    const struct loaded_module *b = clashes->second->loaded;
    const char *holders = a == b ? SAY(report, "two source files of %s", loaded_path(a))
                                 : SAY(report, "%s and %s", loaded_path(a), loaded_path(b));
    zti_finding finding = {"name-clash", ZTI_WARNING, .file = loaded_path(b)};
    if (clashes->is_private && a != b && count > MOST_BY_CHANCE) {
        finding.message =
            SAY(report,
                "%s have %zu private types of the same names, so the same code seems to be "
                "linked into both; libstdc++ takes each pair for one type, which does harm if "
                "the two builds differ",
                holders, count);
        finding.cure = "link that code into only one of them";
        report_add(report, finding);
        return;
    }
    finding.message =
        clashes->is_private
            ? SAY(report,
                  "%s each have a private type of this name, which Clang does not mark as private; "
                  "libstdc++ compares names, so if an object of one met a catch, dynamic_cast or "
                  "typeid for the other, it would be taken for that",
                  holders)
            : SAY(report,
                  "%s define types of this name with different bases or layouts, and the runtime "
                  "takes them for one; a catch or dynamic_cast of the one as the other would "
                  "corrupt memory",
                  holders);
    finding.cure = clashes->is_private ? "rename one of the two"
                                       : "if they are one type, build both from the same header; "
                                         "if not, rename one or give it a namespace";
    for (size_t i = 0; i < count; i++) {
        finding.symbol = clashes[i].first->record->symbol;
        report_add(report, finding);
    }
}

void check_name_clashes(struct process *process)
{
    struct link_map *map = process->map;
    VEC(struct clash) clashes = {};
    for (size_t i = 0; !map->is_link && i < map->definitions.count; i++) {
        const struct copies *copies = &map->definitions.items[i];
        const struct clash clash = copies->count > 1 && letter_of(copies->symbol) == 'I'
                                       ? find_clash(process, copies)
                                       : (struct clash){};
        map->arena.failed |= clash.first && !VEC_PUSH(&clashes, clash);
    }
    VEC_SORT(&clashes, compare_clashes);
    for (size_t start = 0, end = 0; start < clashes.count; start = end) {
        while (end < clashes.count &&
               compare_causes(&clashes.items[start], &clashes.items[end]) == 0)
            end++;
        report_clashes(process->report, &clashes.items[start], end - start);
    }
    free(clashes.items);
}

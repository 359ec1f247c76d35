/* split-identity: two modules use one type, and code that compares addresses takes it for two. */
#include "abi/layout.h"
#include "base/str.h"
#include "decode/name_symbols.h"
#include "jobs/audit/identity/checks.h"
#include "jobs/audit/identity/usage.h"

struct split {
    struct view first, second; /* the first two that differ, in order of loading */
    size_t others;             /* further modules with a copy of their own */
    bool is_used;              /* by some module, for more than the standard library's ends */
    bool has_libcxx_code;
};

static const struct loaded_module *owner_of(struct view view)
{
    return view.identity ? view.identity->loaded : nullptr;
}

/* Where the loader binds one runtime's own types to another's, two-runtimes has said it all. */
static bool is_bound_to_other_runtime(const struct process *process, struct view view)
{
    const struct loaded_module *owner = owner_of(view);
    return owner && is_runtime_library(owner) &&
           member_of(process, owner)->side != member_of(process, view.copy->loaded)->side;
}

static void add_view(struct process *process, struct split *split, struct view view)
{
    const struct member *member = member_of(process, view.copy->loaded);
    if (!process->sides[member->side].compares_addresses ||
        is_bound_to_other_runtime(process, view))
        return;
    const struct view first = first_on_side(process, view);
    split->has_libcxx_code |= member->headers == HEADERS_LIBCXX;
    if (owner_of(first) == owner_of(view) ||
        !have_same_shape(first.copy->record, view.copy->record))
        return;
    split->is_used =
        split->is_used || !is_incidental(process, first.copy) || !is_incidental(process, view.copy);
    if (split->first.copy) {
        split->others +=
            owner_of(view) == view.copy->loaded && letter_of(view.copy->record->symbol) == 'I';
    } else {
        const bool is_later = view.copy->loaded->number >= first.copy->loaded->number;
        split->first = is_later ? first : view;
        split->second = is_later ? view : first;
    }
}

/* Among the constants of a large C program, such as Python, a word like "1E" is bound to occur. */
static bool is_chance_word(const struct occurrence *name)
{
    enum { LONGEST_BY_CHANCE = 4 };
    const struct module *module = module_of(name->loaded);
    return (name->record->traits & ZTI_UNNAMED) && !module->records.count &&
           !linked_family(module) && strlen(name_in(name->record->symbol)) <= LONGEST_BY_CHANCE;
}

/* Besides its type_info, a module's code may go straight to the name. */
static struct split find_split(struct process *process, const struct copies *copies,
                               const struct copies *names)
{
    const struct link_map *map = process->map;
    struct split split = {};
    new_round(process);
    for (const struct occurrence *copy = copies->items, *last = nullptr; copy; copy = copy->next)
        if (!(last && last->loaded == copy->loaded) && is_shareable(process, copy)) {
            add_view(process, &split, (struct view){copy, map->loader->identity(map, copy)});
            last = copy;
        }
    for (const struct occurrence *name = names ? names->items : nullptr; name; name = name->next) {
        const struct occurrence *copy = copy_in(copies, name->loaded);
        const bool differs = !copy || map->loader->bind(map, copy) != copy;
        if ((name->record->traits & NAME_USED_BY_CODE) && differs && !is_chance_word(name) &&
            is_shareable(process, copy ? copy : name))
            add_view(process, &split,
                     (struct view){copy ? copy : name, map->loader->identity(map, name)});
    }
    return split;
}

static struct split find_split_objects(struct process *process, const struct copies *copies)
{
    const struct link_map *map = process->map;
    struct split split = {};
    new_round(process);
    for (const struct occurrence *copy = copies->items; copy; copy = copy->next) {
        const struct runtime_family *family = member_of(process, copy->loaded)->family;
        if (family && family->casts_by_object && copy->record->kind >= ZTI_KIND_CLASS &&
            is_shareable(process, copy))
            add_view(process, &split, (struct view){copy, map->loader->bind(map, copy)});
    }
    return split;
}

/* NULL if the split does no harm. */
static const char *effect_of(struct process *process, const struct split *split)
{
    if (!split->is_used)
        return nullptr;
    const struct member *member = member_of(process, split->second.copy->loaded);
    if (runtime_compares_addresses(member))
        return SAY(process->report,
                   "%s compares addresses, so catch, dynamic_cast and typeid == fail between them",
                   member->family->name);
    return split->has_libcxx_code
               ? "libc++'s headers compare addresses, so typeid == and any_cast fail between them"
               : nullptr;
}

/* Compilers never export the type_info of a pointer to an incomplete class. */
static struct split_cause cause_of(struct process *process, const struct split *split,
                                   const struct occurrence *first, const struct occurrence *second)
{
    const struct occurrence *const copies[] = {split->second.copy, split->first.copy};
    for (size_t i = 0; i < COUNT_OF(copies); i++)
        if (copies[i]->record->traits & ZTI_INCOMPLETE)
            return (struct split_cause){
                SAY(process->report, "%s takes its typeid where the class is only declared",
                    loaded_path(copies[i]->loaded)),
                "include the class's definition wherever that is done; for an opaque handle, pass "
                "a void * instead"};
    return process->map->loader->explain_split(process->map, &process->report->arena, first,
                                               second);
}

static void report_split(struct process *process, const char *symbol, const struct split *split,
                         const char *effect)
{
    struct report *report = process->report;
    const struct occurrence *first =
        split->first.identity ? split->first.identity : split->first.copy;
    const struct occurrence *second =
        split->second.identity ? split->second.identity : split->second.copy;
    const struct split_cause cause = cause_of(process, split, first, second);
    const char *modules =
        split->others
            ? SAY(report, "%s, %s and %zu more", loaded_path(first->loaded),
                  loaded_path(second->loaded), split->others)
            : SAY(report, "%s and %s", loaded_path(first->loaded), loaded_path(second->loaded));
    report_add(report, (zti_finding){
                           "split-identity", ZTI_ERROR, .file = loaded_path(second->loaded),
                           .symbol = symbol, .cure = cause.cure,
                           .message = SAY(report, "%s each use their own type_info, because %s; %s",
                                          modules, cause.why, effect)});
}

bool check_split(struct process *process, const struct copies *copies)
{
    if (!process->compares_addresses || starts_with(name_in(copies->symbol), ABI_NAMESPACE))
        return false;
    const struct copies *names = copies_named(process->map, 'S', name_in(copies->symbol));
    if (copies->count == 1 &&
        (!names || (names->count == 1 && names->items->loaded == copies->items->loaded)))
        return false;
    struct split split = find_split(process, copies, names);
    const char *effect = effect_of(process, &split);
    if (!effect) {
        split = find_split_objects(process, copies);
        effect = split.is_used ? "libcxxrt compares the addresses of the objects, so dynamic_cast "
                                 "fails between them"
                               : nullptr;
    }
    if (effect)
        report_split(process, copies->symbol, &split, effect);
    return effect != nullptr;
}

#include "jobs/audit/identity.h"

#include "abi/layout.h"
#include "abi/spell.h"
#include "base/str.h"
#include "link/runtimes.h"

#define CLASS_TYPE_INFO "_ZTIN10__cxxabiv117__class_type_infoE"

static const struct occurrence *identity_of(const struct link_map *map,
                                            const struct occurrence *copy)
{
    const struct occurrence *identity = map->loader->identity(map, copy);
    return identity ? identity : definitions_of(map, copy->record->symbol);
}

/* A runtime that the loader merges into another is not a second one. */
static const struct loaded_module *effective_runtime(const struct link_map *map,
                                                     const struct loaded_module *loaded)
{
    for (const struct occurrence *each = definitions_of(map, CLASS_TYPE_INFO); each;
         each = each->next)
        if (each->loaded == loaded)
            return identity_of(map, each)->loaded;
    return loaded;
}

static void check_runtimes(const struct link_map *map, struct report *report)
{
    const struct loaded_module *first = NULL;
    for (size_t i = 0; i < map->modules.count; i++) {
        const struct loaded_module *loaded = map->modules.items[i];
        if (!module_of(loaded)->holds_runtime || !module_is_linked(module_of(loaded)))
            continue;
        first = first ? first : loaded;
        const struct runtime_family *one = runtime_family_of(map, first);
        const struct runtime_family *other = runtime_family_of(map, loaded);
        if (one == other && effective_runtime(map, first) == effective_runtime(map, loaded))
            continue;
        report_add(
            report,
            (zti_finding){
                "two-runtimes",
                one->compares_addresses || other->compares_addresses ? ZTI_ERROR : ZTI_WARNING,
                .file = loaded_path(loaded),
                .message =
                    SAY(report, "two C++ runtimes are in one process: %s in %s, and %s in %s",
                        one->name, loaded_path(first), other->name, loaded_path(loaded)),
                .cure = one == other ? map->loader->cures->share_runtime
                                     : "build and link every module with the same -stdlib"});
    }
}

/* Namesakes that were never meant to be one type. Only GCC marks them in the name string. */
static bool is_private(const zti_typeinfo *record)
{
    if ((record->traits & ZTI_INCOMPLETE) || (record->name && record->name[0] == '*'))
        return true;
    /* An anonymous namespace, a lambda of Clang's, or a type within a static function or main. */
    return !(record->traits & ZTI_EXPORTED) &&
           matches_any("*12_GLOBAL__N_* *$_* *ZL[0-9]* *Z4mainE*", name_in(record->symbol));
}

/*
 * Nothing in a binary says which types cross between modules. What programs throw and cast are
 * their own classes and enums, the standard exceptions and the fundamental types. The rest is
 * mostly what std::function, std::shared_ptr and std::any make for themselves in every module.
 */
static zti_severity severity_of(const zti_typeinfo *record, const char *spelling)
{
    const char *name = name_in(record->symbol);
    name += strspn(name, "PKVr");
    const bool is_compound = strchr("AFM", name[0]) || starts_with(name, "Do");
    const bool is_standard = starts_with(spelling, "std::");
    if (is_compound || (is_standard && strchr(spelling, '<')) || strstr(spelling, "{lambda"))
        return ZTI_NOTE;
    /* A local class is one type only if its function is inline, which its name does not say. */
    return name[0] == 'Z' ? ZTI_WARNING : ZTI_ERROR;
}

/* Two copies of one type that stay apart; both NULL if there are none. */
struct split {
    const struct occurrence *first, *second;
};

static struct split find_split(struct link_map *map, const struct occurrence *copies)
{
    const struct occurrence *first = NULL;
    const struct occurrence *identity = NULL;
    for (const struct occurrence *copy = copies; copy && copies->next; copy = copy->next) {
        if (!module_is_linked(module_of(copy->loaded)) ||
            (copy->record->traits & ZTI_OLD_VERSION) || (first && copy->loaded == first->loaded) ||
            is_private(copy->record))
            continue;
        const struct occurrence *own = identity_of(map, copy);
        /* The loader keeps one of each STB_GNU_UNIQUE symbol, whatever the scope. */
        if (first && own->loaded != identity->loaded &&
            !((copy->record->traits & ZTI_UNIQUE) && (first->record->traits & ZTI_UNIQUE)))
            return (struct split){identity, own};
        first = first ? first : copy;
        identity = identity ? identity : own;
    }
    return (struct split){0};
}

/* Every module makes its own type_info for a pointer, and a catch goes on to compare pointees. */
static bool points_at_one_type(struct link_map *map, const zti_typeinfo *record)
{
    const char *name = name_in(record->symbol);
    const char *pointee = name + strspn(name, "PKVr");
    return record->kind == ZTI_KIND_POINTER &&
           !find_split(map,
                       definitions_of(map, arena_format(&map->arena, INFO_PREFIX "%s", pointee)))
                .first;
}

static void report_split(struct link_map *map, struct report *report,
                         const struct runtime_family *runtime, struct split split)
{
    const zti_typeinfo *record = split.first->record;
    const char *spelling = spell_type(&report->arena, report->target, record->symbol);
    const struct split_cause cause =
        map->loader->explain_split(&report->arena, split.first, split.second);
    const bool catches = points_at_one_type(map, record);
    report_add(
        report,
        (zti_finding){"split-identity", catches ? ZTI_NOTE : severity_of(record, spelling),
                      .file = loaded_path(split.second->loaded), .symbol = record->symbol,
                      .type = spelling, .cure = cause.cure,
                      .message = SAY(report,
                                     "%s and %s each use their own type_info, because %s; %s "
                                     "compares addresses, so %s between them",
                                     loaded_path(split.first->loaded),
                                     loaded_path(split.second->loaded), cause.why, runtime->name,
                                     catches ? "typeid == on the pointer itself fails"
                                             : "catch, dynamic_cast and typeid == fail")});
}

bool check_identities(struct link_map *map, struct report *report, zti_error *error)
{
    /* libstdc++ compares names as strings, so there a second copy does no harm. */
    const struct runtime_family *runtime = address_comparing_runtime(map);
    if (runtime && !link_map_load_names(map, error))
        return false;
    check_runtimes(map, report);
    for (size_t i = 0; runtime && i < map->definitions.count; i++) {
        const struct split split = find_split(map, map->definitions.items[i].items);
        /* A second runtime's own classes are covered by the finding on it. */
        if (split.first && starts_with(split.first->record->symbol, INFO_PREFIX) &&
            !starts_with(split.first->record->symbol, INFO_PREFIX ABI_NAMESPACE))
            report_split(map, report, runtime, split);
    }
    return arena_ok(&map->arena, error);
}

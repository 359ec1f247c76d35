#include "rtti/identity.h"

#include "abi/layout.h"
#include "abi/spell.h"
#include "base/str.h"
#include "link/runtimes.h"

#define CLASS_TYPE_INFO "_ZTIN10__cxxabiv117__class_type_infoE"

static const char *path_of(const struct party *party)
{
    return module_of(party)->info.path;
}

/* A runtime that the loader merges into another is not a second one. */
static const struct party *effective_runtime(const struct world *world, const struct party *party)
{
    for (const struct holding *each = definitions_of(world, CLASS_TYPE_INFO); each;
         each = each->next)
        if (each->party == party)
            return identity_of(world, each)->party;
    return party;
}

static void check_runtimes(const struct world *world, struct report *report)
{
    const struct party *first = NULL;
    for (size_t i = 0; i < world->parties.count; i++) {
        const struct party *party = world->parties.items[i];
        if (!module_of(party)->holds_runtime || !module_is_linked(module_of(party)))
            continue;
        first = first ? first : party;
        const struct runtime_family *one = runtime_family_of(world, first);
        const struct runtime_family *other = runtime_family_of(world, party);
        if (one == other && effective_runtime(world, first) == effective_runtime(world, party))
            continue;
        report_add(
            report,
            (zti_finding){
                "two-runtimes",
                one->compares_addresses || other->compares_addresses ? ZTI_ERROR : ZTI_WARNING,
                .file = path_of(party),
                .message =
                    SAY(report, "two C++ runtimes are in one process: %s in %s, and %s in %s",
                        one->name, path_of(first), other->name, path_of(party)),
                .cure =
                    one == other
                        ? "link every module against the shared runtime, without -static-libstdc++"
                        : "build and link every module with the same -stdlib"});
    }
}

/* Namesakes that were never meant to be one type. Only GCC marks them in the name string. */
static bool is_private(struct arena *arena, const struct holding *copy)
{
    const zti_typeinfo *record = copy->record;
    if ((record->traits & ZTI_INCOMPLETE) || (record->name && record->name[0] == '*'))
        return true;
    if (record->traits & ZTI_EXPORTED)
        return false;
    return strstr(record->symbol, "12_GLOBAL__N_") || strstr(record->symbol, "$_") ||
           (strchr(name_in(record->symbol), 'Z') &&
            matches_any("*)::* *)?const::* main::* *[<?]main::*",
                        spell_type(arena, NULL, record->symbol)));
}

struct cause {
    const char *why, *cure;
};

static struct cause cause_of(struct report *report, const struct holding *first,
                             const struct holding *second)
{
    const struct holding *culprit =
        (first->record->traits & ZTI_EXPORTED) || !(second->record->traits & ZTI_EXPORTED) ? second
                                                                                           : first;
    const struct module *module = module_of(culprit->party);
    const bool is_exported = culprit->record->traits & ZTI_EXPORTED;
    const bool is_fundamental = fundamental_code(name_in(culprit->record->symbol), NULL) != NULL;
    const char *path = module->info.path;
    const char *share =
        is_fundamental
            ? "put zti's object in one shared library, and link every module against that instead"
            : "define the type's key function in one shared library, and link every module against "
              "that";
    if (!is_exported && module->holds_runtime)
        return (struct cause){
            SAY(report, "%s has a private runtime", path),
            "link every module against the shared runtime, without -static-libstdc++"};
    if (!is_exported && module->info.kind == ZTI_MODULE_PROGRAM)
        return (struct cause){
            "the program does not export its copy",
            is_fundamental
                ? share
                : "link the program with -rdynamic, and keep the type's visibility default"};
    if (!is_exported)
        return (struct cause){
            SAY(report, "%s hides its copy, by visibility or a version script", path),
            is_fundamental ? share
                           : "export the type from every module: mark it "
                             "__attribute__((visibility(\"default\"))), "
                             "and let _ZTI* and _ZTS* through any version script"};
    if (binds_locally(culprit))
        return (struct cause){
            SAY(report, "%s binds to its own copy, by -Bsymbolic or protected visibility", path),
            is_fundamental ? share : "link it without -Bsymbolic; -Bsymbolic-functions is safe"};
    if (first->record->version && second->record->version &&
        !equal(first->record->version, second->record->version))
        return (struct cause){"their version scripts give it different versions", share};
    return (struct cause){"RTLD_LOCAL keeps them apart", share};
}

/* The standard library's own helpers, such as std::__shared_ptr_emplace, never cross a boundary. */
static bool is_library_detail(const char *symbol, const char *spelling)
{
    const char *inner = strstr(spelling, "std::__");
    inner = inner ? strstr(inner + strlen("std::__"), "::__") : NULL;
    return starts_with(symbol, "_ZTINSt") && inner &&
           (inner < strchrnul(spelling, '<') || inner > strrchr(spelling, '>'));
}

/* Two copies of one type that stay apart; both NULL if there are none. */
struct split {
    const struct holding *first, *second;
};

static struct split find_split(struct world *world, const struct holding *copies)
{
    const struct holding *first = NULL;
    const struct holding *identity = NULL;
    for (const struct holding *copy = copies; copy && copies->next; copy = copy->next) {
        if (!module_is_linked(module_of(copy->party)) || (copy->record->traits & ZTI_OLD_VERSION) ||
            (first && copy->party == first->party) || is_private(&world->arena, copy))
            continue;
        const struct holding *own = identity_of(world, copy);
        /* The loader keeps one of each STB_GNU_UNIQUE symbol, whatever the scope. */
        if (first && own->party != identity->party &&
            !(copy->record->letter == 'u' && first->record->letter == 'u'))
            return (struct split){identity, own};
        first = first ? first : copy;
        identity = identity ? identity : own;
    }
    return (struct split){0};
}

/* Every module makes its own type_info for a pointer, and a catch goes on to compare pointees. */
static bool points_at_one_type(struct world *world, const zti_typeinfo *record)
{
    const char *name = name_in(record->symbol);
    const char *pointee = name + strspn(name, "PKVr");
    return record->kind == ZTI_KIND_POINTER &&
           !find_split(world, definitions_of(
                                  world, arena_format(&world->arena, INFO_PREFIX "%s", pointee)))
                .first;
}

static void report_split(struct world *world, struct report *report,
                         const struct runtime_family *runtime, struct split split)
{
    const zti_typeinfo *record = split.first->record;
    const char *spelling = spell_type(&report->arena, report->target, record->symbol);
    const struct cause cause = cause_of(report, split.first, split.second);
    const bool catches = points_at_one_type(world, record);
    report_add(
        report,
        (zti_finding){"split-identity",
                      catches || is_library_detail(record->symbol, spelling) ? ZTI_NOTE : ZTI_ERROR,
                      .file = path_of(split.second->party), .symbol = record->symbol,
                      .type = spelling, .cure = cause.cure,
                      .message = SAY(report,
                                     "%s and %s each use their own type_info, because %s; %s "
                                     "compares addresses, so %s between them",
                                     path_of(split.first->party), path_of(split.second->party),
                                     cause.why, runtime->name,
                                     catches ? "typeid == on the pointer itself fails"
                                             : "catch, dynamic_cast and typeid == fail")});
}

bool check_identities(struct world *world, struct report *report, zti_error *error)
{
    /* libstdc++ compares names as strings, so there a second copy does no harm. */
    const struct runtime_family *runtime = address_comparing_runtime(world);
    if (runtime && !world_deepen(world, error))
        return false;
    check_runtimes(world, report);
    for (size_t i = 0; runtime && i < world->definitions.count; i++) {
        const struct split split = find_split(world, world->definitions.items[i]);
        /* A second runtime's own classes are covered by the finding on it. */
        if (split.first && !starts_with(split.first->record->symbol, INFO_PREFIX ABI_NAMESPACE))
            report_split(world, report, runtime, split);
    }
    return arena_ok(&world->arena, error);
}

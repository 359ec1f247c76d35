#include "rtti/identity.h"

#include "abi/layout.h"
#include "abi/spell.h"
#include "base/str.h"
#include "link/runtimes.h"
#include "rtti/cures.h"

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
                .cure = one == other ? CURE_SHARED_RUNTIME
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

struct cause {
    const char *why, *cure;
};

/* How to make one copy of a type that modules cannot see in each other. */
static const char *way_to_share(const zti_typeinfo *record)
{
    if (fundamental_code(name_in(record->symbol), NULL))
        return "put zti's object in one shared library, and link every module against that instead";
    return "have one shared library define it, with default visibility (a class by its key "
           "function, anything else by using "
           "typeid on it), and have the program and every module link against that";
}

static struct cause cause_of(struct report *report, const struct holding *first,
                             const struct holding *second)
{
    const zti_typeinfo *a = first->record;
    const zti_typeinfo *b = second->record;
    const struct holding *culprit =
        !(a->traits & ZTI_EXPORTED) && (b->traits & ZTI_EXPORTED) ? first : second;
    const struct module *module = module_of(culprit->party);
    const bool is_hidden = !(culprit->record->traits & ZTI_EXPORTED);
    struct cause cause = {"RTLD_LOCAL keeps them apart", NULL};
    if (is_hidden && module->holds_runtime)
        return (struct cause){SAY(report, "%s has a private runtime", module->info.path),
                              CURE_SHARED_RUNTIME};
    if (is_hidden && module->info.kind == ZTI_MODULE_PROGRAM)
        cause = (struct cause){"the program does not export its copy", CURE_EXPORT_FROM_PROGRAM};
    else if (is_hidden)
        cause = (struct cause){
            SAY(report, "%s hides its copy, by visibility or a version script", module->info.path),
            "in every module, " CURE_EXPORT};
    else if (binds_locally(culprit))
        cause = (struct cause){
            SAY(report, "%s binds to its own copy, by -Bsymbolic or protected visibility",
                module->info.path),
            "link it without -Bsymbolic (-Bsymbolic-functions is safe), and keep the type's "
            "visibility default"};
    else if (a->version && b->version && !equal(a->version, b->version))
        cause.why = "their version scripts give it different versions";
    /* Two plug-ins would not see each other's copy, however well it was exported. */
    const bool stay_apart =
        first->party->scope != GLOBAL_SCOPE && first->party->scope != second->party->scope;
    if (!cause.cure || stay_apart || fundamental_code(name_in(a->symbol), NULL))
        cause.cure = way_to_share(a);
    return cause;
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
    const struct holding *first, *second;
};

static struct split find_split(struct world *world, const struct holding *copies)
{
    const struct holding *first = NULL;
    const struct holding *identity = NULL;
    for (const struct holding *copy = copies; copy && copies->next; copy = copy->next) {
        if (!module_is_linked(module_of(copy->party)) || (copy->record->traits & ZTI_OLD_VERSION) ||
            (first && copy->party == first->party) || is_private(copy->record))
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
    report_add(report, (zti_finding){
                           "split-identity", catches ? ZTI_NOTE : severity_of(record, spelling),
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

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

static void report_split(struct report *report, const struct runtime_family *runtime,
                         const struct holding *first, const struct holding *second)
{
    const char *symbol = first->record->symbol;
    const char *spelling = spell_type(&report->arena, report->target, symbol);
    const struct cause cause = cause_of(report, first, second);
    report_add(
        report,
        (zti_finding){
            "split-identity", is_library_detail(symbol, spelling) ? ZTI_NOTE : ZTI_ERROR,
            .file = path_of(second->party), .symbol = symbol, .type = spelling, .cure = cause.cure,
            .message =
                SAY(report,
                    "%s and %s each use their own type_info, because %s; %s compares addresses, "
                    "so catch, dynamic_cast and typeid == fail between them",
                    path_of(first->party), path_of(second->party), cause.why, runtime->name)});
}

static void check_symbol(struct world *world, struct report *report,
                         const struct runtime_family *runtime, const struct holding *copies)
{
    const struct holding *first = NULL;
    const struct holding *identity = NULL;
    if (!copies->next || starts_with(copies->record->symbol, INFO_PREFIX ABI_NAMESPACE))
        return;
    for (const struct holding *copy = copies; copy; copy = copy->next) {
        if (!module_is_linked(module_of(copy->party)) || (copy->record->traits & ZTI_OLD_VERSION) ||
            (first && copy->party == first->party) || is_private(&world->arena, copy))
            continue;
        const struct holding *own = identity_of(world, copy);
        /* The loader keeps one of each STB_GNU_UNIQUE symbol, whatever the scope. */
        if (first && own->party != identity->party &&
            !(copy->record->letter == 'u' && first->record->letter == 'u')) {
            report_split(report, runtime, identity, own);
            return;
        }
        first = first ? first : copy;
        identity = identity ? identity : own;
    }
}

bool check_identities(struct world *world, struct report *report, zti_error *error)
{
    /* libstdc++ compares names as strings, so there a second copy does no harm. */
    const struct runtime_family *runtime = address_comparing_runtime(world);
    if (runtime && !world_deepen(world, error))
        return false;
    check_runtimes(world, report);
    for (size_t i = 0; runtime && i < world->definitions.count; i++)
        check_symbol(world, report, runtime, world->definitions.items[i]);
    return arena_ok(&world->arena, error);
}

/* two-runtimes: each keeps its own exceptions in flight, and its own copies of the standard types.
 */
#include "abi/layout.h"
#include "abi/name_traits.h"
#include "abi/spell.h"
#include "base/str.h"
#include "jobs/audit/identity/checks.h"
#include "jobs/audit/identity/usage.h"

#define SAME_STDLIB "build and link every module with the same -stdlib"

/* For each side, some C++ that it has in common with another, in words; or NULL. */
struct traffic {
    struct process *process;
    const char **by_side;
    struct names exports;
    VEC(size_t) export_sides; /* by number in exports; SIZE_MAX if several sides have it */
    const struct loaded_module *current;
};

static size_t side_of(const struct traffic *traffic, const struct loaded_module *loaded)
{
    return member_of(traffic->process, loaded)->side;
}

/* Every copy of a runtime holds the standard classes, whether or not anything uses them. */
static bool is_runtimes_own(const char *name)
{
    const struct name_origin origin = origin_of_name(name);
    return fundamental_code(name, nullptr) || starts_with(name + strspn(name, "PK"), "D") ||
           origin.is_reserved || (origin.is_standard && !strchr(name, 'I'));
}

static void note_shared_type(struct traffic *traffic, const struct copies *copies)
{
    struct process *process = traffic->process;
    if (letter_of(copies->symbol) != 'I' || copies->count == 1 ||
        is_runtimes_own(name_in(copies->symbol)) || (traits_of_name(copies->symbol) & ZTI_LAMBDA))
        return;
    const struct occurrence *first = nullptr;
    for (const struct occurrence *copy = copies->items; copy; copy = copy->next) {
        if (is_runtime_library(copy->loaded))
            return;
        need_contents(process, copy->loaded);
        if (!is_shareable(process, copy) || is_incidental(process, copy))
            continue;
        first = first ? first : copy;
        const size_t sides[] = {side_of(traffic, first->loaded), side_of(traffic, copy->loaded)};
        for (size_t i = 0; i < COUNT_OF(sides); i++)
            if (sides[0] != sides[1] && !traffic->by_side[sides[i]] &&
                have_same_shape(first->record, copy->record))
                traffic->by_side[sides[i]] =
                    SAY(process->report, "%s and %s both use the type %s",
                        loaded_path(first->loaded), loaded_path(copy->loaded),
                        spell_type(&process->report->arena, nullptr, copies->symbol));
    }
}

static bool note_export(void *context, const struct symbol *symbol)
{
    struct traffic *traffic = context;
    if ((symbol->traits & (ZTI_DEFINED | ZTI_GLOBAL | ZTI_RESTRICTED)) !=
            (ZTI_DEFINED | ZTI_GLOBAL) ||
        !starts_with(symbol->name, "_Z"))
        return true;
    const size_t side = side_of(traffic, traffic->current);
    const size_t number = names_find(&traffic->exports, symbol->name);
    if (number != NOT_FOUND) {
        traffic->export_sides.items[number] =
            traffic->export_sides.items[number] == side ? side : SIZE_MAX;
        return true;
    }
    traffic->process->map->arena.failed |= !VEC_PUSH(&traffic->export_sides, side);
    return !traffic->process->map->arena.failed &&
           remember(traffic->process, &traffic->exports, symbol->name);
}

/* What the standard library itself defines is no news. */
static bool note_import(void *context, const struct symbol *symbol)
{
    struct traffic *traffic = context;
    struct report *report = traffic->process->report;
    const size_t number =
        symbol->traits & ZTI_DEFINED ? NOT_FOUND : names_find(&traffic->exports, symbol->name);
    if (number >= traffic->export_sides.count ||
        matches_any("_ZS* _ZNS* _ZNKS* _ZT?S* _ZT?NS* _Z[nd][walt]* *__cxxabiv1* *__gnu_cxx* _ZTI? "
                    "_ZTI[PD]* _ZGT*",
                    symbol->name))
        return true;
    const size_t sides[] = {side_of(traffic, traffic->current),
                            traffic->export_sides.items[number]};
    for (size_t i = 0; i < COUNT_OF(sides); i++)
        if (sides[0] != sides[1] && sides[1] != SIZE_MAX && !traffic->by_side[sides[i]])
            traffic->by_side[sides[i]] = SAY(report, "%s takes the C++ symbol %s from across them",
                                             loaded_path(traffic->current), symbol->name);
    return true;
}

static const char **find_traffic(struct process *process)
{
    struct link_map *map = process->map;
    const size_t side_count = 2 * (map->modules.count + 1);
    struct traffic traffic = {process,
                              arena_array(&map->arena, side_count, sizeof *traffic.by_side)};
    if (!traffic.by_side)
        return nullptr;
    for (size_t i = 0; i < side_count; i++)
        traffic.by_side[i] = nullptr;
    for (size_t i = 0; i < map->definitions.count; i++)
        note_shared_type(&traffic, &map->definitions.items[i]);
    for (int imports = 0; imports <= 1; imports++)
        for (size_t i = 0; i < map->modules.count; i++) {
            traffic.current = map->modules.items[i];
            if (module_is_linked(module_of(traffic.current)))
                scan_symbols(process, traffic.current, imports ? note_import : note_export,
                             &traffic);
        }
    names_free(&traffic.exports);
    free(traffic.export_sides.items);
    return traffic.by_side;
}

/* A shared runtime is there because some other module needs it, and that is the one to rebuild. */
static const char *describe(struct process *process, const struct loaded_module *holder)
{
    const struct loaded_module *user = holder;
    while (user && is_runtime_library(user))
        user = user->parent;
    const char *family = runtime_family_of(process->map, holder)->name;
    return user && user != holder ? SAY(process->report, "%s in %s (for %s)", family,
                                        loaded_path(holder), loaded_path(user))
                                  : SAY(process->report, "%s in %s", family, loaded_path(holder));
}

static bool holds_runtime(const struct loaded_module *loaded)
{
    return module_of(loaded)->holds_runtime && module_is_linked(module_of(loaded));
}

/* The others are measured against this one, so a shared runtime comes before a static one. */
static const struct loaded_module *main_runtime(const struct link_map *map)
{
    const struct loaded_module *first = nullptr;
    for (size_t i = 0; i < map->modules.count; i++) {
        const struct loaded_module *loaded = map->modules.items[i];
        if (holds_runtime(loaded) &&
            (!first || (is_runtime_library(loaded) && !is_runtime_library(first))))
            first = loaded;
    }
    return first;
}

/*
 * libc++ can run over libstdc++'s half of the runtime. Unless it was built to, the linker took
 * that half from whichever library came first, as it may take libc++abi for libstdc++.
 */
bool check_standard_libraries(struct process *process)
{
    const struct loaded_module *users[HEADERS_LIBCXX + 1] = {};
    for (size_t i = process->map->modules.count; i-- > 0;) {
        const struct loaded_module *loaded = process->map->modules.items[i];
        const bool has_own =
            holds_runtime(loaded) && process->members[i].headers == HEADERS_UNKNOWN;
        if (!is_runtime_library(loaded))
            users[has_own ? HEADERS_LIBSTDCXX : process->members[i].headers] = loaded;
    }
    const struct loaded_module *libcxx = users[HEADERS_LIBCXX];
    if (!libcxx || !users[HEADERS_LIBSTDCXX])
        return false;
    const bool on_libcxxabi = runtime_compares_addresses(member_of(process, libcxx));
    if (on_libcxxabi != runtime_compares_addresses(member_of(process, users[HEADERS_LIBSTDCXX])))
        return false;
    const struct runtime_family *linked = on_libcxxabi ? nullptr : linked_family(module_of(libcxx));
    report_add(
        process->report,
        (zti_finding){
            "two-runtimes", linked && linked->compares_addresses ? ZTI_WARNING : ZTI_ERROR,
            .file = loaded_path(libcxx),
            .message =
                SAY(process->report,
                    "%s was built for libc++, and %s for libstdc++; they share one runtime, but a "
                    "standard object that passed between them would be misread",
                    loaded_path(libcxx), loaded_path(users[HEADERS_LIBSTDCXX])),
            .cure = SAME_STDLIB});
    return true;
}

void check_runtimes(struct process *process)
{
    const struct link_map *map = process->map;
    const struct loaded_module *first = main_runtime(map);
    const char **traffic = nullptr;
    for (size_t i = 0; first && i < map->modules.count; i++) {
        const struct loaded_module *loaded = map->modules.items[i];
        if (!holds_runtime(loaded))
            continue;
        const struct runtime_family *one = runtime_family_of(map, first);
        const struct runtime_family *other = runtime_family_of(map, loaded);
        if (one == other &&
            member_of(process, first)->runtime == member_of(process, loaded)->runtime)
            continue;
        const char *effect = "no type or exception passes soundly from one to the other";
        bool is_error = one->compares_addresses || other->compares_addresses;
        if (!is_error) {
            traffic = traffic ? traffic : find_traffic(process);
            const char *evidence = traffic ? traffic[member_of(process, loaded)->side] : nullptr;
            is_error = evidence && !map->loader->allows_private_runtimes;
            effect = evidence ? evidence
                              : "no C++ type or symbol is seen to pass between them, but an "
                                "exception or a standard object that did could abort the program";
        }
        report_add(process->report,
                   (zti_finding){
                       "two-runtimes", is_error ? ZTI_ERROR : ZTI_WARNING,
                       .file = loaded_path(loaded),
                       .message = SAY(process->report,
                                      "two C++ runtimes are in one process: %s, and %s; %s",
                                      describe(process, first), describe(process, loaded), effect),
                       .cure = one == other ? map->loader->cures->share_runtime : SAME_STDLIB});
    }
}

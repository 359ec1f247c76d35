#include "jobs/audit/identity/process.h"

#include "base/str.h"
#include "input/read_image.h"
#include "link/decoding.h"

struct scan {
    bool (*visit)(void *context, const struct symbol *symbol);
    void *context;
    bool was_stopped;
};

static bool pass_on(void *context, const struct symbol *symbol)
{
    struct scan *scan = context;
    scan->was_stopped = !scan->visit(scan->context, symbol);
    return !scan->was_stopped;
}

void scan_symbols(struct process *process, const struct loaded_module *loaded,
                  bool (*visit)(void *context, const struct symbol *symbol), void *context)
{
    struct scan scan = {visit, context};
    zti_error cause;
    if (module_of(loaded)->decoder && !module_symbols(module_of(loaded), pass_on, &scan, &cause) &&
        !scan.was_stopped) {
        error_set(process->error, cause.status, "%s: %s", loaded_path(loaded), cause.message);
        process->has_failed = true;
    }
}

void need_contents(struct process *process, const struct loaded_module *loaded)
{
    if (!process->has_failed && module_is_linked(module_of(loaded)))
        process->has_failed = !load_contents(loaded, process->error);
}

void need_record(struct process *process, const struct occurrence *type_info)
{
    process->has_failed = process->has_failed || !load_record(type_info, process->error);
}

bool remember(struct process *process, struct names *names, const char *name)
{
    if (names_add(names, name) != NOT_FOUND)
        return true;
    process->has_failed = true;
    return no_memory(process->error);
}

static bool is_from_libcxx(const char *name)
{
    return strstr(name, "St3__1") || strstr(name, "St6__ndk1") ||
           starts_with(name, "_ZNKSt9type_infoeqB");
}

/* Not the exception classes, nor std::__throw_bad_alloc, which libc++ calls by the same names. */
static bool is_from_libstdcxx(const char *name)
{
    return strstr(name, "St7__cxx11") || starts_with(name, "_ZNSs") || starts_with(name, "_ZNSo") ||
           starts_with(name, "_ZSt20__throw_length_error") ||
           starts_with(name, "_ZSt19__throw_logic_error");
}

static bool look_for_headers(void *context, const struct symbol *symbol)
{
    enum headers *headers = context;
    if (!starts_with(symbol->name, "_Z"))
        return true;
    if (is_from_libcxx(symbol->name))
        *headers = HEADERS_LIBCXX;
    else if (is_from_libstdcxx(symbol->name))
        *headers = HEADERS_LIBSTDCXX;
    return *headers == HEADERS_UNKNOWN;
}

/* libc++ can be built over libstdc++'s half of the runtime, so its headers must be looked for. */
static enum headers headers_of(struct process *process, const struct loaded_module *loaded)
{
    const struct module *module = module_of(loaded);
    const struct runtime_family *linked = linked_family(module);
    const bool has_libcxx = module->holds_runtime
                                ? runtime_family_of(process->map, loaded)->compares_addresses
                                : linked && linked->compares_addresses;
    enum headers headers = has_libcxx ? HEADERS_LIBCXX : HEADERS_UNKNOWN;
    if (!has_libcxx && (module->imported_vtable || linked) && !module->holds_runtime)
        scan_symbols(process, loaded, look_for_headers, &headers);
    return headers;
}

static bool has_two_families(const struct link_map *map)
{
    const struct runtime_family *first = nullptr;
    for (size_t i = 0; i < map->modules.count; i++) {
        const struct loaded_module *loaded = map->modules.items[i];
        const struct runtime_family *family =
            module_of(loaded)->holds_runtime ? runtime_family_of(map, loaded) : first;
        if (first && family != first)
            return true;
        first = family;
    }
    return false;
}

/* The loader may bind two families into one, and their modules still share nothing. */
static void assign_sides(struct process *process)
{
    const struct link_map *map = process->map;
    const bool is_mixed = has_two_families(map);
    for (size_t i = 0; i < map->modules.count; i++) {
        const struct loaded_module *loaded = map->modules.items[i];
        struct member *member = member_of(process, loaded);
        if (!module_is_linked(module_of(loaded)))
            continue;
        member->runtime = runtime_of(map, loaded);
        member->family = member->runtime ? runtime_family_of(map, member->runtime)
                                         : linked_family(module_of(loaded));
        member->side = 2 * (member->runtime ? member->runtime->number + 1 : 0) +
                       (is_mixed && member->headers == HEADERS_LIBCXX);
        process->sides[member->side].compares_addresses |=
            runtime_compares_addresses(member) || member->headers == HEADERS_LIBCXX;
    }
}

bool process_open(struct process *process, struct link_map *map, struct report *report,
                  zti_error *error)
{
    const size_t count = map->modules.count + 1;
    *process = (struct process){
        .map = map,
        .report = report,
        .members = calloc(count, sizeof *process->members),
        .compares_addresses = address_comparing_runtime(map) != nullptr,
        .sides = calloc(count, 2 * sizeof *process->sides),
        .error = error,
    };
    if (!process->members || !process->sides)
        return no_memory(error);
    for (size_t i = 0; i < map->modules.count; i++)
        if (module_is_linked(module_of(map->modules.items[i]))) {
            process->members[i].headers = headers_of(process, map->modules.items[i]);
            process->compares_addresses |= process->members[i].headers == HEADERS_LIBCXX;
        }
    if (process->has_failed || (process->compares_addresses && !link_map_load_names(map, error)))
        return false;
    assign_sides(process);
    return true;
}

void process_close(struct process *process)
{
    for (size_t i = 0; process->members && i < process->map->modules.count; i++) {
        names_free(&process->members[i].incidental_types.names);
        names_free(&process->members[i].plain_functions.names);
    }
    free(process->members);
    free(process->sides);
}

struct view first_on_side(struct process *process, struct view view)
{
    struct side *side = &process->sides[member_of(process, view.copy->loaded)->side];
    if (side->round != process->round)
        side->first = view;
    side->round = process->round;
    return side->first;
}

/* zti_find_gap: the fundamental types that the inputs need and the runtime lacks. */
#include "abi/apple.h"
#include "abi/layout.h"
#include "abi/spell.h"
#include "base/command.h"
#include "base/str.h"
#include "input/choose_target.h"
#include "input/folder.h"
#include "jobs/audit/diagnose.h"
#include "jobs/fix/earlier.h"
#include "jobs/fix/logs.h"
#include "link/runtimes.h"

struct gap {
    zti_gap view; /* first, so that the public pointer converts back */
    zti_target target;
    struct type_set types;
    zti_report *report;
    struct earlier_output earlier; /* only while the gap is being found */
};

static bool runtime_lacks(struct link_map *map, const char *code)
{
    static const struct module object = {.info.kind = ZTI_MODULE_OBJECT};
    static const struct loaded_module user = {.module = &object};
    for (enum form form = FORM_PLAIN; form < FORM_COUNT; form++) {
        const zti_typeinfo record = fundamental_record(&map->arena, &map->target, code, form);
        if (!resolve(map, &(struct occurrence){&record, &user, nullptr}))
            return true;
    }
    return false;
}

static bool add_expected(struct gap *gap, struct link_map *map, enum named_set set,
                         zti_error *error)
{
    const struct type_row *type = nullptr;
    for (size_t i = 0; (type = type_row_at(i)); i++)
        if (named_set_holds(&gap->target, set, type) && type_is_expected(&gap->target, set, type) &&
            runtime_lacks(map, type->code) && !set_add(&gap->types, type->code, error))
            return false;
    return true;
}

static bool add_named(struct gap *gap, struct link_map *map, const char *types, zti_error *error)
{
    struct type_set named = {};
    bool ok = set_select(&named, &gap->target, (zti_selection){.types = types}, error);
    for (size_t i = 0; ok && i < named.codes.list.count; i++)
        if (runtime_lacks(map, named.codes.list.items[i]))
            ok = set_add(&gap->types, named.codes.list.items[i], error);
    set_free(&named);
    return ok;
}

static bool settle_target(struct gap *gap, struct link_map *map, const zti_target_options *options,
                          zti_error *error)
{
    const struct driver *driver = &map->cache->driver;
    if (map->has_target)
        driver_refine(driver, &map->target);
    else
        map->has_target =
            driver->triple && target_from_triple(&map->target, driver->triple, nullptr);
    if (!options->triple && !options->like &&
        !choose_target(&gap->target, &gap->types.arena, options,
                       map->has_target ? &map->target : nullptr, error))
        return false;
    /* It is the runtime's vtables that the object must point into. */
    const struct loaded_module *runtime = link_map_runtime(map, nullptr);
    if (runtime && module_has_contents(module_of(runtime)))
        gap->target.relative_vtables = module_of(runtime)->target.relative_vtables;
    map->target = gap->target;
    map->has_target = true;
    return true;
}

/* Beyond what the inputs need: what was asked for, or a stand-in for unknown needs. */
static bool add_selected(struct gap *gap, struct link_map *map, const zti_fix_options *options,
                         struct report *report, zti_error *error)
{
    const struct file_cache *cache = map->cache;
    const zti_selection selection = options->selection;
    const bool has_runtime = link_map_runtime(map, nullptr) != nullptr;
    const bool has_inputs = options->link.inputs.count != 0; /* even just the earlier output */
    const bool is_cut_short = facts_of_logs(cache).truncated;
    const bool needs_runtime = selection.set || is_cut_short || !(has_inputs || selection.types);
    enum named_set set = cache->driver.family;
    if (selection.set && !named_set_find(selection.set, &set, error))
        return false;
    if (needs_runtime && map->why_no_runtime)
        return bad_input(error, "%s; %s", map->why_no_runtime,
                         is_cut_short
                             ? "link again with -Wl,--error-limit=0, so that the log is whole"
                             : "give --cxx or --runtime, the linker's log, or --types");
    if (!has_runtime && !map->why_no_runtime) {
        if (!has_inputs)
            report_no_runtime(map, report,
                              cache->link->runtimes.count ? cache->link->runtimes.items[0]
                                                          : driver_command(cache->link->cxx));
        return true;
    }
    return (!needs_runtime || add_expected(gap, map, set, error)) &&
           (!selection.types || add_named(gap, map, selection.types, error)) &&
           set_sort(&gap->types, error);
}

/* Only the runtime counts: a program or a library may have the type from this very output. */
static bool runtime_defines(const struct link_map *map, const char *symbol)
{
    const zti_link *link = map->cache->link;
    for (const struct occurrence *each = definitions_of(map, symbol); each; each = each->next) {
        const struct loaded_module *loaded = each->loaded;
        bool is_runtime = loaded->role == ROLE_RUNTIME && link->runtimes.count;
        for (size_t i = 0; i < map->runtimes.count; i++)
            is_runtime |=
                map->runtimes.items[i]->cached == loaded->cached && loaded != map->program;
        if (is_runtime && !module_of(loaded)->ours)
            return true;
    }
    return false;
}

/* A log does not say which runtime its link had, and this machine's is only a guess. */
static bool is_surely_in_runtime(struct link_map *map, const char *code)
{
    const char *symbol = arena_format(&map->arena, INFO_PREFIX "%s", code);
    const bool is_guess = has_only_logs(map->cache) && !names_runtime(map->cache->link);
    return (!is_guess || in_every_runtime(symbol)) && runtime_defines(map, symbol) &&
           !runtime_lacks(map, code);
}

static bool add_earlier(struct gap *gap, struct link_map *map, zti_error *error)
{
    const string_vec *codes = &gap->earlier.types.codes.list;
    const size_t needed = gap->types.codes.list.count;
    for (size_t i = 0; i < codes->count; i++)
        if (!is_surely_in_runtime(map, codes->items[i]) &&
            !set_add(&gap->types, codes->items[i], error))
            return false;
    gap->view.kept = gap->types.codes.list.count - needed;
    return set_sort(&gap->types, error);
}

static void advise(struct gap *gap, const struct link_map *map, const char *output)
{
    struct arena *arena = &gap->types.arena;
    const char *compiler = driver_command(map->cache->link->cxx);
    const char *file =
        output && !matches_any("- /dev/*", output) ? command_quote_shown(arena, output) : "rtti.o";
    const bool is_darwin = gap->target.system == DARWIN;
    gap->view.link_command = arena_format(arena, "%s ... %s", compiler, file);
    if (output && ends_with(output, ".a"))
        file = is_darwin
                   ? arena_format(arena, "-Wl,-force_load,%s", file)
                   : arena_format(arena, "-Wl,--whole-archive %s -Wl,--no-whole-archive", file);
    if (is_darwin || address_comparing_runtime(map))
        gap->view.share_command = arena_format(arena, "%s -shared -fPIC %s -o librtti.%s", compiler,
                                               file, is_darwin ? "dylib" : "so");
}

static bool measure(struct gap *gap, struct link_map *map, const zti_fix_options *options,
                    struct report *report, zti_error *error)
{
    struct arena *arena = &gap->types.arena;
    if (!diagnose(map, report, &gap->types, true, error))
        return false;
    if (report->failures.count)
        return bad_input(error, "%s", report->failures.items[0]);
    if (!add_selected(gap, map, options, report, error) ||
        !check_logs(map->cache, options, &gap->target, &gap->types, report, error) ||
        !add_earlier(gap, map, error))
        return false;
    const string_vec *codes = &gap->types.codes.list;
    const char **spellings = arena_array(arena, codes->count, sizeof *spellings);
    for (size_t i = 0; spellings && i < codes->count; i++)
        spellings[i] = spell_type(arena, &gap->target, codes->items[i]);
    const struct loaded_module *runtime = link_map_runtime(map, nullptr);
    gap->view.spellings = (zti_strings){spellings, codes->count};
    gap->view.target = &gap->target;
    gap->view.types = set_as_argument(arena, &gap->types, &gap->target);
    gap->view.runtime = runtime ? arena_copy(arena, module_of(runtime)->info.path) : nullptr;
    gap->view.caveat = caveat_of_logs(arena, map->cache, &gap->target);
    advise(gap, map, options->output);
    return arena_ok(arena, error) && arena_ok(&map->arena, error) &&
           arena_ok(&map->cache->arena, error);
}

static bool is_whole(const struct file_cache *cache, zti_error *error)
{
    return !cache->failures.list.count || bad_input(error, "%s", cache->failures.list.items[0]);
}

/* The log of a link that worked names no cross linker, as the first one may have done. */
static const zti_target *earlier_target(const struct gap *gap, const struct file_cache *cache)
{
    const bool is_open =
        has_only_logs(cache) && !facts_of_logs(cache).failed && !names_runtime(cache->link);
    return is_open && gap->earlier.file ? file_target(gap->earlier.file) : nullptr;
}

static bool find_gap(struct gap *gap, const zti_fix_options *options, struct report *report,
                     zti_error *error)
{
    /* A folder stands for plug-ins, which are no part of a link. */
    for (size_t i = 0; i < options->link.inputs.count; i++)
        if (is_folder(options->link.inputs.items[i]))
            return bad_input(error, "%s: is a directory; name the files in it",
                             options->link.inputs.items[i]);
    const bool has_target = options->target.triple || options->target.like;
    if (has_target &&
        !choose_target(&gap->target, &gap->types.arena, &options->target, nullptr, error))
        return false;
    struct file_cache cache;
    struct link_map map = {};
    zti_link link = options->link;
    const struct apple_arch *arch = has_target ? apple_arch_of(&gap->target) : nullptr;
    link.arch = arch ? arch->name : options->target.arch ? options->target.arch : link.arch;
    link.inputs = inputs_beside(&gap->earlier, link.inputs);
    bool ok = file_cache_open(&cache, &link, error) && is_whole(&cache, error) &&
              arena_ok(&gap->earlier.types.arena, error);
    struct link_map_options plan = {
        .target = has_target ? &gap->target : earlier_target(gap, &cache), .mending = true};
    const struct module *only =
        ok && cache.inputs.count == 1 ? first_module(cache.inputs.items[0]) : nullptr;
    if (only && only->info.kind == ZTI_MODULE_PROGRAM)
        plan.root = cache.inputs.items[0];
    ok = ok && link_map_build(&map, &cache, plan, error) && is_whole(&cache, error) &&
         settle_target(gap, &map, &options->target, error) &&
         measure(gap, &map, options, report, error) && file_cache_check_copies(&cache, error) &&
         is_whole(&cache, error);
    link_map_free(&map);
    file_cache_close(&cache);
    return ok;
}

zti_gap *zti_find_gap(const zti_fix_options *options, zti_error *error)
{
    struct gap *gap = calloc(1, sizeof *gap);
    struct report *report = gap ? report_new(nullptr, error) : nullptr;
    if (!report) {
        free(gap);
        (void)no_memory(error);
        return nullptr;
    }
    const bool ok =
        earlier_output_read(&gap->earlier, options, error) && find_gap(gap, options, report, error);
    earlier_output_free(&gap->earlier);
    gap->view.report = gap->report = report_finish(report, ok, error);
    if (gap->report)
        return &gap->view;
    zti_gap_free(&gap->view);
    return nullptr;
}

void zti_gap_free(zti_gap *gap)
{
    struct gap *whole = (struct gap *)gap;
    if (!whole)
        return;
    zti_report_free(whole->report);
    set_free(&whole->types);
    free(whole);
}

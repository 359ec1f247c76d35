#include "jobs/audit/vtable_layout.h"

#include "abi/layout.h"
#include "base/str.h"
#include "decode/vptr.h"
#include "link/decoding.h"
#include "link/definitions.h"
#include "link/runtimes.h"

static const zti_typeinfo *first_own_record(const struct module *module)
{
    for (size_t i = 0; i < module->records.count; i++)
        if (is_own(&module->records.items[i]))
            return &module->records.items[i];
    return nullptr;
}

/* Where in the runtime's vtable a type_info points tells the layout, unless words are 4 bytes. */
static bool disagrees(const zti_typeinfo *record, const struct loaded_module *runtime)
{
    enum { CLASSIC_ADDRESS_POINT = 16 };
    const struct module *module = runtime ? module_of(runtime) : nullptr;
    return module && module_has_contents(module) && target_pointer_size(&module->target) == 8 &&
           record->vptr.symbol && starts_with(record->vptr.symbol, VTABLE_PREFIX ABI_NAMESPACE) &&
           record->vptr.offset ==
               (module->target.relative_vtables ? CLASSIC_ADDRESS_POINT : RELATIVE_ADDRESS_POINT);
}

static bool report_layouts(const struct link_map *map, const struct occurrence *at,
                           const struct loaded_module *runtime, struct report *report,
                           zti_error *error)
{
    const bool runtime_is_relative = module_of(runtime)->target.relative_vtables;
    const char *user = module_name(&report->arena, module_of(at->loaded));
    const char *why = SAY(report, "%s has relative vtables, as on Fuchsia, and %s does not",
                          runtime_is_relative ? loaded_path(runtime) : user,
                          runtime_is_relative ? user : loaded_path(runtime));
    if (runtime->role == ROLE_RUNTIME && map->cache->asked_driver && !map->cache->link->cxx)
        return bad_input(error, "%s; name its own runtime with --cxx or --runtime", why);
    report_add(report,
               (zti_finding){
                   "abi-mismatch", ZTI_ERROR, .file = user, .symbol = at->record->symbol,
                   .message = SAY(report, "%s; so catch and dynamic_cast may crash", why),
                   .cure = "build both with -fexperimental-relative-c++-abi-vtables, or neither"});
    return true;
}

static bool is_checked(const struct link_map *map, const struct loaded_module *loaded)
{
    const struct module *module = module_of(loaded);
    return module->imported_vtable && loaded->role != ROLE_RUNTIME && first_own_record(module) &&
           link_map_runtime(map, loaded);
}

/* No symbol shows an object's layout. Its type_info that have none may move the others. */
static bool load_objects(struct link_map *map, zti_error *error)
{
    bool has_moved = false;
    for (size_t i = 0; i < map->modules.count; i++) {
        const struct loaded_module *loaded = map->modules.items[i];
        const struct module *module = module_of(loaded);
        const size_t count = module->records.count;
        if (!module_is_linked(module) && is_checked(map, loaded) && !load_contents(loaded, error))
            return false;
        has_moved |= module->records.count != count;
    }
    return !has_moved || index_definitions(map, error);
}

bool check_vtable_layouts(struct link_map *map, struct report *report, zti_error *error)
{
    const struct cached_file *blamed = nullptr; /* one member speaks for its archive */
    if (!load_objects(map, error))
        return false;
    for (size_t i = 0; i < map->modules.count; i++) {
        const struct loaded_module *loaded = map->modules.items[i];
        if (loaded->cached == blamed || !is_checked(map, loaded))
            continue;
        const struct occurrence at = {first_own_record(module_of(loaded)), loaded};
        if (!load_record(&at, error))
            return false;
        if (!disagrees(at.record, link_map_runtime(map, loaded)) ||
            !disagrees(at.record, runtime_of(map, loaded)))
            continue;
        blamed = loaded->cached;
        if (!report_layouts(map, &at, runtime_of(map, loaded), report, error))
            return false;
    }
    return true;
}

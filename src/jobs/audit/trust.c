#include "jobs/audit/trust.h"

#include "link/resolve.h"

static bool note_needs(const struct link_map *map, const struct loaded_module *loaded,
                       const record_vec *records, struct names *said, struct report *report)
{
    for (size_t i = 0; i < records->count; i++) {
        const struct occurrence need = {&records->items[i], loaded};
        const char *library = is_own(need.record) ? NULL : unseen_provider(map, &need);
        if (!library || names_has(said, library))
            continue;
        if (names_add(said, library) == NOT_FOUND)
            return false;
        report_add(report,
                   (zti_finding){
                       "not-judged", ZTI_NOTE, .file = loaded_path(loaded),
                       .message = SAY(report,
                                      "%.500s is part of the target's system, and is not on this "
                                      "disk; that it has the RTTI taken from it, and no second "
                                      "copy of any other, could not be judged",
                                      library),
                       .cure = "name the SDK with --sysroot or --cxx, or the library's stub with "
                               "--runtime"});
    }
    return true;
}

bool report_unseen_libraries(const struct link_map *map, struct report *report, zti_error *error)
{
    struct names said = {0};
    bool ok = true;
    for (size_t i = 0; ok && map->loader->is_always_present && i < map->modules.count; i++) {
        const struct loaded_module *loaded = map->modules.items[i];
        ok = note_needs(map, loaded, &module_of(loaded)->records, &said, report) &&
             note_needs(map, loaded, &module_of(loaded)->vtable_symbols, &said, report);
    }
    names_free(&said);
    return ok || no_memory(error);
}

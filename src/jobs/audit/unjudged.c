#include "jobs/audit/unjudged.h"

#include "link/resolve.h"

static bool note_needs(const struct link_map *map, const struct loaded_module *loaded,
                       const record_vec *records, struct names *said, struct report *report)
{
    for (size_t i = 0; i < records->count; i++) {
        const struct occurrence need = {&records->items[i], loaded};
        const char *library = is_own(need.record) ? nullptr : unseen_provider(map, &need);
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

static bool has_any(const struct slices *own, const struct slices *archs)
{
    for (size_t i = 0; i < archs->count; i++)
        if (slice_for(own, archs->items[i].arch))
            return true;
    return false;
}

void report_passed_over(const struct file_cache *cache, const struct slices *archs,
                        struct report *report)
{
    /* With no list, the user has picked one, or some file has. */
    const bool is_picked = !archs->count && cache->link->arch;
    const char *const arch = report->arch;
    report->arch = nullptr;
    size_t unjudged = 0;
    for (size_t i = 0; i < cache->passed_over.count; i++) {
        const struct passed_over *file = &cache->passed_over.items[i];
        if (has_any(&file->archs, archs))
            continue;
        zti_error why;
        (void)no_slice_for(&file->archs, cache->arch, &why);
        report_add(
            report,
            (zti_finding){"not-judged", is_picked ? ZTI_NOTE : ZTI_WARNING, .file = file->path,
                          .message = SAY(report, "was not read: it %s", why.message),
                          .cure = SAY(report,
                                      "audit it with --arch %s and a program that has that slice",
                                      file->archs.items[0].arch)});
        unjudged++;
    }
    report->arch = arch;
    if (unjudged && unjudged == cache->passed_over.count && !cache->plugins.count)
        report_add_failure(report, SAY(report, "no library in the folders is for %s", cache->arch));
}

static bool warn_of(const struct link_map *map, const struct missing_library *library,
                    struct names *said, struct report *report)
{
    if (names_has(said, library->name))
        return true;
    report_add(report,
               (zti_finding){
                   "undefined", ZTI_WARNING, .file = loaded_path(library->requester),
                   .message = SAY(report,
                                  "needs %.500s, which was not found; it takes no C++ from there, "
                                  "so this matters only if that is not part of %s",
                                  library->name, map->loader->name),
                   .cure = map->loader->cures->missing_library});
    return names_add(said, library->name) != NOT_FOUND;
}

bool report_unseen_libraries(const struct link_map *map, struct report *report, zti_error *error)
{
    struct names said = {};
    bool ok = true;
    for (size_t i = 0; ok && map->loader->is_always_present && i < map->modules.count; i++) {
        const struct loaded_module *loaded = map->modules.items[i];
        ok = note_needs(map, loaded, &module_of(loaded)->records, &said, report) &&
             note_needs(map, loaded, &module_of(loaded)->vtable_symbols, &said, report);
    }
    for (size_t i = 0; ok && i < map->maybe_missing.count; i++)
        ok = warn_of(map, &map->maybe_missing.items[i], &said, report);
    names_free(&said);
    return ok || no_memory(error);
}

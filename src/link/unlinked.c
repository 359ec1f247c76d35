#include "link/unlinked.h"

#include "base/path.h"
#include "base/str.h"
#include "format/archive.h"
#include "format/archive_index.h"

#include <dirent.h>
#include <errno.h>

struct library_scan {
    struct link_map *map;
    struct names symbols;
    VEC(struct unlinked_library *) unlinked; /* by number in symbols */
    size_t open;                             /* how many have no library yet */
    struct names seen;                       /* real paths */
    struct search search;
    struct unlinked_library candidate;
};

static void note_symbol(struct library_scan *scan, const char *symbol)
{
    const size_t number = names_find(&scan->symbols, symbol);
    if (number >= scan->unlinked.count || scan->unlinked.items[number]->path)
        return;
    *scan->unlinked.items[number] = scan->candidate;
    scan->open--;
}

static void note_exports(struct library_scan *scan, const record_vec *records)
{
    for (size_t i = 0; i < records->count; i++)
        if ((records->items[i].traits & (ZTI_EXPORTED | ZTI_OLD_VERSION)) == ZTI_EXPORTED)
            note_symbol(scan, records->items[i].symbol);
}

static void read_index(struct library_scan *scan, struct span archive)
{
    struct cursor index = {archive_index(archive)};
    for (const char *symbol = nullptr; (symbol = archive_next_symbol(&index));)
        if (starts_with(symbol, "_ZT"))
            note_symbol(scan, symbol);
}

/* False only if memory ran out. */
static bool read_candidate(struct library_scan *scan)
{
    const char *path = scan->candidate.path;
    const unsigned mapped = scan->map->cache->link->read_flags & READ_MAPPED;
    struct source source;
    zti_error cause;
    if (!source_open(&source, path, SOURCE_REGULAR | (mapped ? SOURCE_MAP : 0U), &cause))
        return cause.status != ZTI_NO_MEMORY;
    bool ok = true;
    if (is_archive(source.bytes)) {
        read_index(scan, source.bytes);
    } else if (!scan->candidate.is_on_line) {
        const struct read_options options = {DEPTH_LINKAGE, mapped | READ_VTABLE_SYMBOLS};
        zti_file *file = file_read_bytes(path, source.bytes, options, &cause);
        for (size_t i = 0; file && i < file->modules.count; i++) {
            note_exports(scan, &file->modules.items[i].records);
            note_exports(scan, &file->modules.items[i].vtable_symbols);
        }
        ok = file || cause.status != ZTI_NO_MEMORY;
        zti_file_free(file);
    }
    source_close(&source);
    return ok;
}

static bool try_file(struct library_scan *scan, struct unlinked_library candidate)
{
    const size_t known = scan->seen.list.count;
    const size_t number = names_add(&scan->seen, path_real(&scan->map->arena, candidate.path));
    scan->candidate = candidate;
    return number != NOT_FOUND &&
           (number < known || file_cache_find(scan->map->cache, candidate.path) ||
            read_candidate(scan));
}

/* Shared libraries come first, as they do for -l. */
static bool try_folder(struct library_scan *scan, const char *folder)
{
    static const char *const kinds[] = {"*.so *.so.[0-9]* *.dylib *.tbd *.dll.a", "*.a"};
    struct dirent **entries = nullptr;
    const int count = scandir(folder, &entries, nullptr, alphasort);
    bool ok = count >= 0 || errno != ENOMEM;
    for (size_t kind = 0; kind < COUNT_OF(kinds); kind++)
        for (int i = 0; ok && scan->open && i < count; i++) {
            const char *name = entries[i]->d_name;
            const char *path =
                matches_any(kinds[kind], name)
                    ? search_directory(&scan->map->arena, &scan->search, folder, name)
                    : nullptr;
            ok = !path || try_file(scan, (struct unlinked_library){path});
        }
    for (int i = 0; i < count; i++)
        free(entries[i]);
    free((void *)entries);
    return ok;
}

static const char *name_for_linker(struct library_scan *scan, const char *path)
{
    struct arena *arena = &scan->map->arena;
    const char *base = path_base(path);
    if (!starts_with(base, "lib"))
        return nullptr;
    const char *stem = base + strlen("lib");
    const char *name = arena_copy_n(arena, stem, (size_t)(strrchr(stem, '.') - stem));
    return same(search_library(arena, &scan->search, name, false), path) ? name : nullptr;
}

bool find_unlinked_libraries(struct link_map *map, const need_vec *needs, zti_strings unread,
                             zti_strings folders, struct unlinked_library *unlinked,
                             zti_error *error)
{
    struct library_scan scan = {map,
                                .search = {.first = folders, .target = map->search.files.target}};
    bool ok = true;
    for (size_t i = 0; ok && i < needs->count; i++) {
        const struct need *need = &needs->items[i];
        const char *symbol = need_symbol(need);
        if (unlinked[i].path || !symbol[0] || is_runtimes_job(need) || definitions_of(map, symbol))
            continue;
        ok =
            names_add(&scan.symbols, symbol) != NOT_FOUND && VEC_PUSH(&scan.unlinked, &unlinked[i]);
    }
    scan.open = scan.unlinked.count;
    for (size_t i = 0; ok && scan.open && i < unread.count; i++)
        ok = try_file(&scan, (struct unlinked_library){unread.items[i], .is_on_line = true});
    for (size_t i = 0; ok && scan.open && i < folders.count; i++)
        ok = try_folder(&scan, folders.items[i]);
    for (size_t i = 0; ok && i < scan.unlinked.count; i++)
        if (scan.unlinked.items[i]->path && !scan.unlinked.items[i]->is_on_line)
            scan.unlinked.items[i]->name = name_for_linker(&scan, scan.unlinked.items[i]->path);
    names_free(&scan.symbols);
    names_free(&scan.seen);
    search_free(&scan.search);
    free(scan.unlinked.items);
    return (ok && !map->arena.failed) || no_memory(error);
}

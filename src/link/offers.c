#include "link/offers.h"

#include "base/path.h"
#include "base/str.h"
#include "format/archive.h"
#include "format/archive_index.h"

#include <dirent.h>
#include <errno.h>

struct hunt {
    struct link_map *map;
    struct names symbols;
    VEC(struct offer *) offers; /* by number in symbols */
    size_t open;                /* how many have no offer yet */
    struct names seen;          /* real paths */
    struct search search;
    struct offer candidate;
};

static void note_symbol(struct hunt *hunt, const char *symbol)
{
    const size_t number = names_find(&hunt->symbols, symbol);
    if (number >= hunt->offers.count || hunt->offers.items[number]->path)
        return;
    *hunt->offers.items[number] = hunt->candidate;
    hunt->open--;
}

static void note_exports(struct hunt *hunt, const record_vec *records)
{
    for (size_t i = 0; i < records->count; i++)
        if ((records->items[i].traits & (ZTI_EXPORTED | ZTI_OLD_VERSION)) == ZTI_EXPORTED)
            note_symbol(hunt, records->items[i].symbol);
}

/* An index has each symbol with whatever its format puts before it. */
static void read_index(struct hunt *hunt, struct span archive)
{
    struct cursor names = {archive_index(archive)};
    for (struct span name; (name = cursor_string(&names), !names.overrun);) {
        name = span_from(name, span_starts(name, "__imp_") ? strlen("__imp_") : 0);
        name = span_from(name, span_starts(name, "__Z"));
        if (span_starts(name, "_ZT"))
            note_symbol(hunt, name.data);
    }
}

/* False only if memory ran out. */
static bool read_candidate(struct hunt *hunt)
{
    const char *path = hunt->candidate.path;
    const unsigned mapped = hunt->map->cache->link->read_flags & READ_MAPPED;
    struct source source;
    zti_error cause;
    if (!source_open(&source, path, SOURCE_REGULAR | (mapped ? SOURCE_MAP : 0U), &cause))
        return cause.status != ZTI_NO_MEMORY;
    bool ok = true;
    if (is_archive(source.bytes)) {
        read_index(hunt, source.bytes);
    } else if (!hunt->candidate.is_on_line) {
        const struct read_options options = {DEPTH_LINKAGE, mapped | READ_VTABLE_SYMBOLS};
        zti_file *file = file_read_bytes(path, source.bytes, options, &cause);
        for (size_t i = 0; file && i < file->modules.count; i++) {
            note_exports(hunt, &file->modules.items[i].records);
            note_exports(hunt, &file->modules.items[i].vtable_symbols);
        }
        ok = file || cause.status != ZTI_NO_MEMORY;
        zti_file_free(file);
    }
    source_close(&source);
    return ok;
}

static bool try_file(struct hunt *hunt, struct offer candidate)
{
    const size_t known = hunt->seen.list.count;
    const size_t number = names_add(&hunt->seen, path_real(&hunt->map->arena, candidate.path));
    hunt->candidate = candidate;
    return number != NOT_FOUND &&
           (number < known || file_cache_find(hunt->map->cache, candidate.path) ||
            read_candidate(hunt));
}

/* Shared libraries come first, as they do for -l. */
static bool try_folder(struct hunt *hunt, const char *folder)
{
    static const char *const kinds[] = {"*.so *.so.[0-9]* *.dylib *.tbd *.dll.a", "*.a"};
    struct dirent **entries = NULL;
    const int count = scandir(folder, &entries, NULL, alphasort);
    bool ok = count >= 0 || errno != ENOMEM;
    for (size_t kind = 0; kind < COUNT_OF(kinds); kind++)
        for (int i = 0; ok && hunt->open && i < count; i++) {
            const char *name = entries[i]->d_name;
            const char *path =
                matches_any(kinds[kind], name)
                    ? search_directory(&hunt->map->arena, &hunt->search, folder, name)
                    : NULL;
            ok = !path || try_file(hunt, (struct offer){path});
        }
    for (int i = 0; i < count; i++)
        free(entries[i]);
    free((void *)entries);
    return ok;
}

static const char *name_for_linker(struct hunt *hunt, const char *path)
{
    struct arena *arena = &hunt->map->arena;
    const char *base = path_base(path);
    if (!starts_with(base, "lib"))
        return NULL;
    const char *stem = base + strlen("lib");
    const char *name = arena_copy_n(arena, stem, (size_t)(strrchr(stem, '.') - stem));
    return same(search_library(arena, &hunt->search, name, false), path) ? name : NULL;
}

bool find_offers(struct link_map *map, const need_vec *needs, zti_strings unread,
                 zti_strings folders, struct offer *offers, zti_error *error)
{
    struct hunt hunt = {map, .search = {.first = folders, .target = map->search.files.target}};
    bool ok = true;
    for (size_t i = 0; ok && i < needs->count; i++) {
        const struct need *need = &needs->items[i];
        const char *symbol = need_symbol(need);
        if (offers[i].path || !symbol[0] || is_runtimes_job(need) || definitions_of(map, symbol))
            continue;
        ok = names_add(&hunt.symbols, symbol) != NOT_FOUND && VEC_PUSH(&hunt.offers, &offers[i]);
    }
    hunt.open = hunt.offers.count;
    for (size_t i = 0; ok && hunt.open && i < unread.count; i++)
        ok = try_file(&hunt, (struct offer){unread.items[i], .is_on_line = true});
    for (size_t i = 0; ok && hunt.open && i < folders.count; i++)
        ok = try_folder(&hunt, folders.items[i]);
    for (size_t i = 0; ok && i < hunt.offers.count; i++)
        if (hunt.offers.items[i]->path && !hunt.offers.items[i]->is_on_line)
            hunt.offers.items[i]->name = name_for_linker(&hunt, hunt.offers.items[i]->path);
    names_free(&hunt.symbols);
    names_free(&hunt.seen);
    search_free(&hunt.search);
    free(hunt.offers.items);
    return (ok && !map->arena.failed) || no_memory(error);
}

#include "link/loaders/library_search.h"

#include "base/path.h"
#include "base/str.h"

const char *find_in(struct library_search *search, const char *directory, const char *name)
{
    return search->look_in ? search->look_in(search, directory, name)
                           : search_directory(search->arena, &search->files, directory, name);
}

const char *find_in_each(struct library_search *search, zti_strings directories, const char *name)
{
    const char *found = nullptr;
    for (size_t i = 0; !found && i < directories.count; i++)
        found = find_in(search, directories.items[i], name);
    return found;
}

const char *find_in_target(struct library_search *search, const char *directory, const char *name)
{
    const char *found = nullptr;
    if (search->files.sysroot && directory[0] == '/') {
        struct arena scratch = {};
        found = find_in(search, search_rooted(&scratch, &search->files, directory), name);
        arena_free_scratch(&scratch, search->arena);
    }
    return found ? found : find_in(search, directory, name);
}

const char *find_in_list(struct library_search *search, const char *list, const char *separators,
                         directory_search *find, const char *name)
{
    const char *found = nullptr;
    struct span rest = span_of(list ? list : "");
    for (struct span entry; !found && next_field(&rest, separators, &entry);)
        if (entry.size)
            found = find(search, arena_copy_n(search->arena, entry.data, entry.size), name);
    return found;
}

const char *find_beside(struct library_search *search, const struct module *module,
                        const char *name)
{
    struct arena *arena = search->arena;
    const char *path = module->info.path;
    const char *found = find_in(search, path_directory(arena, path), name);
    return found ? found : find_in(search, path_directory(arena, path_real(arena, path)), name);
}

void add_system_directory(struct library_search *search, const char *directory)
{
    const char *root = search->files.sysroot;
    const char *path = root ? arena_format(search->arena, "%s%s", root, directory) : directory;
    search->arena->failed |= !VEC_PUSH(&search->system_directories, path);
}

const char *find_in_system_directories(struct library_search *search, const char *name)
{
    const string_vec *directories = &search->system_directories;
    return find_in_each(search, (zti_strings){directories->items, directories->count}, name);
}

const char *origin_of(struct arena *arena, const struct module *module)
{
    const char *path = module->info.path;
    return path_directory(arena,
                          module->info.kind == ZTI_MODULE_PROGRAM ? path_real(arena, path) : path);
}

const char *processor_word(struct arena *arena, const struct module *module)
{
    const char *triple = module->target.row->triple;
    return arena_copy_n(arena, triple, strcspn(triple, "-"));
}

void library_search_free(struct library_search *search)
{
    free(search->system_directories.items);
    loader_cache_close(&search->cache);
    for (size_t i = 0; i < COUNT_OF(search->indexes); i++)
        path_index_free(&search->indexes[i]);
    search_free(&search->files);
}

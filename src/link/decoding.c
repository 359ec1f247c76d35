/* A link map's modules are read for their symbols, and decoded further only when a job asks. */
#include "link/decoding.h"

#include "decode/name_symbols.h"
#include "input/read_image.h"
#include "link/definitions.h"

static struct module *owned_module(const struct loaded_module *loaded)
{
    const zti_file *file = loaded->cached->file;
    return &file->modules.items[module_of(loaded) - file->modules.items];
}

static bool blame(const struct loaded_module *loaded, zti_error *error)
{
    return fail_in(error, module_name(&loaded->cached->file->arena, module_of(loaded)));
}

static bool advance(const struct loaded_module *loaded, bool (*stage)(struct module *, zti_error *),
                    zti_error *error)
{
    return stage(owned_module(loaded), error) || blame(loaded, error);
}

/* The module of that number, in a pass over all that takes long enough to be shown. */
static struct loaded_module *take_up(const struct link_map *map, size_t number)
{
    struct loaded_module *loaded = map->modules.items[number];
    if (!map->is_one_of_several)
        show_progress(map->cache->link,
                      (zti_progress){ZTI_JUDGING, loaded_path(loaded), number, map->modules.count});
    return loaded;
}

bool find_unnamed(const struct link_map *map, zti_error *error)
{
    bool ok = true;
    for (size_t i = 0; ok && i < map->modules.count; i++)
        ok = !module_is_linked(module_of(map->modules.items[i])) ||
             advance(take_up(map, i), module_load_unnamed, error);
    return ok;
}

bool load_contents(const struct loaded_module *loaded, zti_error *error)
{
    return advance(loaded, module_load_contents, error);
}

bool load_record(const struct occurrence *type_info, zti_error *error)
{
    struct module *module = owned_module(type_info->loaded);
    return module_load_record(module, (size_t)(type_info->record - module->records.items), error) ||
           blame(type_info->loaded, error);
}

bool link_map_load_contents(struct link_map *map, zti_error *error)
{
    if (map->has_contents)
        return true;
    for (size_t i = 0; i < map->modules.count; i++)
        if (!load_contents(take_up(map, i), error))
            return false;
    map->has_contents = true;
    return index_definitions(map, error);
}

static bool is_defined_type(const void *map, const char *name)
{
    return copies_named(map, 'I', name) != nullptr;
}

bool link_map_load_names(struct link_map *map, zti_error *error)
{
    if (!link_map_load_contents(map, error))
        return false;
    for (size_t i = 0; map->loader->binds_names && i < map->modules.count; i++) {
        struct loaded_module *loaded = take_up(map, i);
        const struct name_search search = {&map->arena, &loaded->names, is_defined_type, map};
        if (module_is_linked(module_of(loaded)) &&
            !find_name_symbols(module_of(loaded), &search, error))
            return fail_in(error, loaded_path(loaded));
    }
    return index_definitions(map, error);
}

bool link_map_load_vtables(struct link_map *map, const bool *is_wanted, zti_error *error)
{
    for (size_t i = 0; i < map->modules.count; i++) {
        struct loaded_module *loaded = take_up(map, i);
        if (!is_wanted[i])
            continue;
        if (!advance(loaded, module_load_vtables, error))
            return false;
        for (size_t j = loaded->vtables.count; j < module_of(loaded)->vtables.count; j++)
            if (!VEC_PUSH(&loaded->vtables, module_of(loaded)->vtables.items[j].info.head))
                return no_memory(error);
    }
    return index_definitions(map, error);
}

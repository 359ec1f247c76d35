#include "link/runtimes.h"

#include "base/str.h"

static const struct {
    struct runtime_family family;
    const char *marker; /* a type_info that only this runtime has */
    const char *files;
} families[] = {
    {{"libc++abi", true}, "_ZTIN10__cxxabiv116__shim_type_infoE", "libc++*"},
    {{"libstdc++", false}, "_ZTIN10__cxxabiv115__forced_unwindE", "libstdc++* libsupc++*"},
    {{"libcxxrt", true}, "", "libcxxrt*"},
};

static bool defines(const struct link_map *map, const struct cached_file *cached,
                    const char *symbol)
{
    for (const struct occurrence *each = definitions_of(map, symbol); each; each = each->next)
        if (each->loaded->cached == cached)
            return true;
    return false;
}

const struct runtime_family *runtime_family_of(const struct link_map *map,
                                               const struct loaded_module *loaded)
{
    static const struct runtime_family unknown = {"a C++ runtime", false};
    const struct module *module = module_of(loaded);
    for (size_t i = 0; i < COUNT_OF(families); i++)
        if (defines(map, loaded->cached, families[i].marker))
            return &families[i].family;
    for (size_t i = 0; i < COUNT_OF(families); i++)
        if (matches_any(families[i].files, module_soname(module)))
            return &families[i].family;
    return &unknown;
}

const struct runtime_family *address_comparing_runtime(const struct link_map *map)
{
    for (size_t i = 0; i < map->modules.count; i++) {
        const struct loaded_module *loaded = map->modules.items[i];
        const bool is_runtime =
            module_of(loaded)->holds_runtime ||
            (loaded->role == ROLE_RUNTIME && !module_has_contents(module_of(loaded)));
        if (is_runtime && runtime_family_of(map, loaded)->compares_addresses)
            return runtime_family_of(map, loaded);
    }
    return NULL;
}

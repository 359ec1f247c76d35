#include "link/runtimes.h"

#include "abi/layout.h"
#include "base/path.h"
#include "base/str.h"
#include "input/read_image.h"

#define CLASS_TYPE_INFO ABI_NAMESPACE "17__class_type_infoE"

enum { LIBCXXABI, LIBSTDCXX, LIBCXXRT, FAMILY_COUNT };

static const struct {
    struct runtime_family family;
    const char *marker; /* a class that only this runtime has */
    const char *files;
} families[FAMILY_COUNT] = {
    [LIBCXXABI] = {{"libc++abi", true}, ABI_NAMESPACE "16__shim_type_infoE", "libc++*"},
    [LIBSTDCXX] = {{"libstdc++"}, ABI_NAMESPACE "15__forced_unwindE", "libstdc++* libsupc++*"},
    [LIBCXXRT] = {{"libcxxrt", true, true}, "", "libcxxrt*"},
};

static bool defines(const struct link_map *map, const struct loaded_module *loaded,
                    const char *name)
{
    const struct copies *copies = copies_named(map, 'I', name);
    if (!copies || !module_of(loaded)->info.member)
        return copy_in(copies, loaded) != nullptr;
    for (size_t i = 0; i < copies->count; i++)
        if (copies->items[i].loaded->cached == loaded->cached)
            return true;
    return false;
}

static const struct runtime_family *family_named(const char *library)
{
    for (size_t i = 0; i < FAMILY_COUNT; i++)
        if (matches_any(families[i].files, path_base(library)))
            return &families[i].family;
    return nullptr;
}

const struct runtime_family *runtime_family_of(const struct link_map *map,
                                               const struct loaded_module *loaded)
{
    static const struct runtime_family unknown = {"a C++ runtime"};
    const struct module *module = module_of(loaded);
    for (size_t i = 0; i < FAMILY_COUNT; i++)
        if (defines(map, loaded, families[i].marker))
            return &families[i].family;
    const struct runtime_family *named = family_named(module_soname(module));
    if (named || !defines(map, loaded, CLASS_TYPE_INFO))
        return named ? named : &unknown;
    /* A linker may drop libstdc++'s marker as unused, but libc++abi's is a base of this class. */
    return &families[module->target.system == FREEBSD ? LIBCXXRT : LIBSTDCXX].family;
}

const struct runtime_family *linked_family(const struct module *module)
{
    const struct runtime_family *family = nullptr;
    for (size_t i = 0; !family && i < module->linkage.dependency_count; i++)
        family = family_named(module->linkage.dependencies[i].name);
    return family;
}

/* A version script may let through the type_info, the name or the vtable, and keep the rest. */
static const struct loaded_module *merged_runtime(const struct link_map *map,
                                                  const struct loaded_module *holder)
{
    const struct occurrence *type = copy_in(copies_named(map, 'I', CLASS_TYPE_INFO), holder);
    const struct occurrence *vtable = copy_in(copies_named(map, 'V', CLASS_TYPE_INFO), holder);
    if (!type || !vtable || !(vtable->record->traits & ZTI_EXPORTED))
        return holder;
    const struct occurrence *identity = map->loader->identity(map, type);
    const zti_typeinfo need = {vtable->record->symbol, vtable->record->version};
    const struct occurrence *bound = resolve(map, &(struct occurrence){&need, holder});
    return identity && bound && identity->loaded == bound->loaded ? bound->loaded : holder;
}

const struct loaded_module *runtime_of(const struct link_map *map, const struct loaded_module *user)
{
    const struct module *module = module_of(user);
    /* A static link may take only those parts of a runtime that no library offered. */
    if (module->holds_runtime && (!module->imported_vtable || defines(map, user, CLASS_TYPE_INFO)))
        return merged_runtime(map, user);
    for (size_t i = 0; module->imported_vtable && i < module->vtable_symbols.count; i++) {
        const struct occurrence need = {&module->vtable_symbols.items[i], user};
        const struct occurrence *bound =
            !is_own(need.record) && equal(need.record->symbol, module->imported_vtable)
                ? resolve(map, &need)
                : nullptr;
        if (bound)
            return merged_runtime(map, bound->loaded);
    }
    const struct loaded_module *first = module->holds_runtime ? user : link_map_runtime(map, user);
    return first && module_is_linked(module_of(first)) ? merged_runtime(map, first) : first;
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
    const struct runtime_family *unseen =
        map->unseen_runtime ? family_named(map->unseen_runtime) : nullptr;
    return unseen && unseen->compares_addresses ? unseen : nullptr;
}

struct own_support {
    bool has_handler, has_main;
};

static bool note_support(void *context, const struct symbol *symbol)
{
    struct own_support *found = context;
    if ((symbol->traits & (ZTI_DEFINED | ZTI_WEAK)) == ZTI_DEFINED) {
        found->has_handler |= equal(symbol->name, "__cxa_pure_virtual");
        found->has_main |= equal(symbol->name, "main");
    }
    return true;
}

bool looks_freestanding(const struct link_map *map, bool *answer, zti_error *error)
{
    struct own_support found = {};
    for (size_t i = 0; !found.has_main && i < map->modules.count; i++) {
        const struct module *module = module_of(map->modules.items[i]);
        if (module->info.kind == ZTI_MODULE_OBJECT && !module->info.member &&
            !module_symbols(module, note_support, &found, error))
            return false;
    }
    *answer = found.has_handler && !found.has_main;
    return true;
}

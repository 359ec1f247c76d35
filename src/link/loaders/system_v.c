#include "link/loaders/system_v.h"

#include "abi/layout.h"
#include "abi/name_traits.h"
#include "abi/spell.h"
#include "base/str.h"

const struct loader_cures system_v_cures = {
    .missing_library = "install it, or say where it is with LD_LIBRARY_PATH or --sysroot",
    .export_from_library = EXPORT_THE_TYPE,
    .export_from_program = EXPORT_FROM_PROGRAM,
    .share_runtime = "link every module against the shared runtime, without -static-libstdc++",
    .share_type = KEY_FUNCTION_IN_ONE_LIBRARY
    "; for any other type, load a library that takes its typeid first and globally, by LD_PRELOAD "
    "or RTLD_GLOBAL (in Python, ctypes.CDLL(path, ctypes.RTLD_GLOBAL)). The host needs no "
    "relinking",
};

bool binds_locally(const struct occurrence *copy)
{
    const unsigned traits = copy->record->traits;
    return !(traits & ZTI_EXPORTED) || !(traits & ZTI_INTERPOSABLE) ||
           module_of(copy->loaded)->info.kind == ZTI_MODULE_PROGRAM;
}

bool defines_version(const struct loaded_module *loaded, const char *version)
{
    const zti_strings versions = module_of(loaded)->linkage.versions;
    for (size_t i = 0; i < versions.count; i++)
        if (equal(versions.items[i], version))
            return true;
    return false;
}

bool is_default_export(const struct occurrence *definition, const struct occurrence *)
{
    return (definition->record->traits & (ZTI_EXPORTED | ZTI_OLD_VERSION)) == ZTI_EXPORTED;
}

const struct occurrence *system_v_bind(const struct link_map *map,
                                       const struct occurrence *reference, definition_test *accepts)
{
    if (!is_own(reference->record))
        return search_scopes(map, reference, accepts);
    const struct occurrence *other =
        binds_locally(reference) ? nullptr : search_scopes(map, reference, accepts);
    return other ? other : reference;
}

/* The type_info is bound first, and then its name pointer, in the scope of its own module. */
const struct occurrence *system_v_identity(const struct link_map *map,
                                           const struct occurrence *copy)
{
    const struct occurrence *bound = map->loader->bind(map, copy);
    if (letter_of(bound->record->symbol) != 'I')
        return bound;
    const struct copies *names = copies_named(map, 'S', name_in(bound->record->symbol));
    const struct occurrence *name = copy_in(names, bound->loaded);
    if (name)
        return bound->record->traits & ZTI_NAME_INTERPOSABLE ? map->loader->bind(map, name) : name;
    if (!names || !(bound->record->traits & ZTI_NAME_IMPORTED))
        return bound;
    name =
        map->loader->bind(map, &(struct occurrence){&(zti_typeinfo){names->symbol}, bound->loaded});
    return name ? name : bound;
}

static bool is_hidden(const struct occurrence *copy)
{
    return !(copy->record->traits & ZTI_EXPORTED);
}

static bool is_program(const struct occurrence *copy)
{
    return module_of(copy->loaded)->info.kind == ZTI_MODULE_PROGRAM;
}

/* A type is no more visible than its parts. A program exports only what its own libraries name. */
static const char *how_to_export(struct arena *arena, const struct occurrence *first,
                                 const struct occurrence *second)
{
    const bool has_parts =
        strpbrk(spell_type(arena, nullptr, first->record->symbol), "<*([") != nullptr;
    const bool needs_flag = is_program(first) && is_hidden(first) && second->loaded->scope;
    return arena_format(arena, "in every module, " EXPORT_THE_TYPE "%s%s",
                        has_parts ? "; mark each class, enum, template and function in its name"
                                  : "",
                        needs_flag ? "; and link the program with -rdynamic" : "");
}

/* What a module does to keep its copy to itself; nothing, if only the scopes keep them apart. */
static struct split_cause blame(struct arena *arena, const struct loader_cures *cures,
                                const struct occurrence *first, const struct occurrence *second)
{
    /* A library is the easier to mend. */
    const struct occurrence *hider = is_hidden(second)  ? second
                                     : is_hidden(first) ? first
                                                        : nullptr;
    if (hider &&
        (module_of(first->loaded)->holds_runtime || module_of(second->loaded)->holds_runtime) &&
        origin_of_name(name_in(hider->record->symbol)).is_standard &&
        !strchr(name_in(hider->record->symbol), 'I'))
        return (struct split_cause){arena_format(arena,
                                                 "%s has a private copy of part of the runtime",
                                                 loaded_path(hider->loaded)),
                                    cures->share_runtime};
    if (hider && is_program(hider))
        return (struct split_cause){
            "the program does not export its copy",
            arena_format(arena,
                         "%s; if it cannot be relinked, no plug-in can share the type with it",
                         cures->export_from_program)};
    if (hider)
        return (struct split_cause){
            arena_format(arena, "%s hides its copy, by visibility or a version script",
                         loaded_path(hider->loaded)),
            how_to_export(arena, first, second)};
    if (binds_locally(second) && !is_program(second))
        return (struct split_cause){
            arena_format(arena, "%s binds to its own copy, by -Bsymbolic or protected visibility",
                         loaded_path(second->loaded)),
            "link it without -Bsymbolic (-Bsymbolic-functions is safe), and keep the type's "
            "visibility default"};
    const char *version = first->record->version;
    if (version && second->record->version && !equal(version, second->record->version))
        return (struct split_cause){"their version scripts give it different versions",
                                    "give _ZTI* and _ZTS* the same version in both, or none"};
    return (struct split_cause){};
}

struct split_cause system_v_explain_split(const struct link_map *map, struct arena *arena,
                                          const struct occurrence *first,
                                          const struct occurrence *second)
{
    const struct loader_cures *cures = map->loader->cures;
    struct split_cause cause = blame(arena, cures, first, second);
    /* They would not see each other's copy, however well it was exported. */
    const bool stay_apart = first->loaded->scope != second->loaded->scope &&
                            first->loaded->global_since > second->loaded->scope;
    if (!cause.why)
        cause.why = "RTLD_LOCAL keeps them apart";
    if (!cause.cure)
        cause.cure = cures->share_type;
    else if (stay_apart && cause.cure != cures->share_runtime)
        cause.cure = arena_format(arena, "%s. RTLD_LOCAL would still keep them apart, so %s",
                                  cause.cure, cures->share_type);
    if (fundamental_code(name_in(first->record->symbol), nullptr))
        cause.cure =
            "put zti's object in one shared library, and link every module against that instead";
    return cause;
}

/*
 * Apple's dyld. An import names its library, so two strong definitions never meet; only weak ones
 * are merged, and a file that is linked flat searches as ELF's loaders do. These rules were read
 * from dyld's source, and have not been held against a running one.
 */
#include "abi/apple.h"
#include "abi/layout.h"
#include "base/str.h"
#include "link/definitions.h"
#include "link/loaders/dyld_search.h"
#include "link/loaders/loader.h"

enum { MOST_REEXPORTS_FOLLOWED = 256 }; /* for one symbol, since they may go in a circle */

/* RTLD_LOCAL hides the file that was opened, and not those that it brought in. */
static bool is_global(const struct loaded_module *loaded, enum opening opening)
{
    return opening != OPENED_LOCAL || loaded->role != ROLE_PLUGIN;
}

static bool is_seen_by(const struct occurrence *copy, const struct loaded_module *user)
{
    return copy && copy->loaded->global_since <= user->scope;
}

static const struct occurrence *export_in(const struct copies *copies,
                                          const struct loaded_module *library)
{
    const struct occurrence *copy = copy_in(copies, library);
    while (copy && copy->loaded == library && !(copy->record->traits & ZTI_EXPORTED))
        copy = copy->next;
    return copy && copy->loaded == library ? copy : nullptr;
}

/* In the library itself, or in one that it re-exports, wholly or only for this symbol. */
static const struct occurrence *export_through(const struct copies *copies,
                                               const struct loaded_module *library)
{
    const struct loaded_module *queue[MOST_REEXPORTS_FOLLOWED] = {library};
    const struct occurrence *passed_on = nullptr;
    for (size_t i = 0, count = library != nullptr; i < count; i++) {
        const struct linkage *linkage = &module_of(queue[i])->linkage;
        const struct occurrence *copy = export_in(copies, queue[i]);
        if (copy && is_own(copy->record))
            return copy;
        passed_on = copy ? copy : passed_on;
        for (size_t j = 0; j < linkage->dependency_count && count < COUNT_OF(queue); j++)
            if (queue[i]->dependencies && queue[i]->dependencies[j] &&
                (copy ? same(copy->record->library, linkage->dependencies[j].name)
                      : linkage->dependencies[j].reexported))
                queue[count++] = queue[i]->dependencies[j];
    }
    /* What it is passed on from is taken on trust, if that is not here. */
    return passed_on && !dependency_named(passed_on->loaded, passed_on->record->library) ? passed_on
                                                                                         : nullptr;
}

/* A hidden image still finds its own exports, in their turn. */
static const struct occurrence *first_loaded(const struct copies *copies,
                                             const struct loaded_module *user)
{
    const struct occurrence *first = copies->first_global;
    const bool is_first = is_seen_by(first, user) &&
                          (first->loaded->number < user->number || !export_in(copies, user));
    return export_through(copies, is_first ? first->loaded : user);
}

/*
 * Among the images that have weak definitions at all, a strong one wins, and else the first. A
 * hidden image comes to its own only if there is no other, and then this is NULL.
 */
static const struct occurrence *coalesced(const struct copies *copies,
                                          const struct loaded_module *user)
{
    if (is_seen_by(copies->first_strong, user))
        return copies->first_strong;
    for (const struct occurrence *each = copies->first_global; is_seen_by(each, user);
         each = each->next_global)
        if (is_own(each->record) && module_of(each->loaded)->linkage.coalesces)
            return each;
    return nullptr;
}

static const struct occurrence *look_up(const struct link_map *map, const struct copies *copies,
                                        const struct occurrence *need)
{
    const char *library = need->record->library;
    if (!library)
        return first_loaded(copies, need->loaded);
    return export_through(copies, equal(library, PROGRAM_AS_LIBRARY)
                                      ? map->program
                                      : dependency_named(need->loaded, library));
}

static const struct occurrence *bind(const struct link_map *map, const struct occurrence *reference)
{
    const struct copies *copies = copies_of(map, reference->record->symbol);
    const uint32_t traits = reference->record->traits;
    if (!copies)
        return is_own(reference->record) ? reference : nullptr;
    const struct occurrence *found = reference;
    if (!is_own(reference->record))
        found = look_up(map, copies, reference);
    else if (!(traits & ZTI_EXPORTED) || !(traits & (ZTI_INTERPOSABLE | ZTI_WEAK)))
        return reference;
    else if (!(traits & ZTI_WEAK))
        found = first_loaded(copies, reference->loaded);
    const struct occurrence *merged = found && (found->record->traits & ZTI_WEAK)
                                          ? coalesced(copies, reference->loaded)
                                          : nullptr;
    return merged ? merged : found || !is_own(reference->record) ? found : reference;
}

/* On arm64, two names are compared as text if both pointers are tagged. */
static const struct occurrence *identity(const struct link_map *map, const struct occurrence *copy)
{
    const struct occurrence *object = bind(map, copy);
    object = object ? object : copy;
    const uint32_t traits = object->record->traits;
    /* A stub does not show the tag, which Clang gives every weak definition that it exports. */
    const bool is_weak_stub = (traits & ZTI_FORWARDED) && (traits & ZTI_WEAK);
    if ((traits & ZTI_NON_UNIQUE) || (is_weak_stub && target_tags_names(&map->target)))
        return nullptr;
    /* An export list may keep the type_info in, and let its name through. */
    const struct copies *copies = copies_of(map, object->record->symbol);
    const bool merges_name =
        (traits & ZTI_NAME_INTERPOSABLE) && (traits & ZTI_WEAK || !(traits & ZTI_EXPORTED));
    return copies && merges_name && is_seen_by(copies->first_merged_name, object->loaded)
               ? copies->first_merged_name
               : object;
}

#define EXPORT_THE_TYPE                                                                            \
    "export the type: mark it __attribute__((visibility(\"default\"))), and let __ZTI* and "       \
    "__ZTS* through any -exported_symbols_list"

static const struct loader_cures cures = {
    .missing_library = "install it, give the program a run path to it (-Wl,-rpath,DIR), or say "
                       "where it is with DYLD_LIBRARY_PATH or --sysroot",
    .export_from_library = EXPORT_THE_TYPE,
    .export_from_program = "link the program with -Wl,-export_dynamic and without "
                           "-no_exported_symbols, and keep the type's visibility default",
    .share_runtime = "link every module against the system's libc++ (-lc++), not libc++abi.a",
    .share_type = "have one dylib define it, with default visibility (a class by its key "
                  "function), and have the program and every module link against that",
};

static bool is_hidden(const zti_typeinfo *record)
{
    return !(record->traits & (ZTI_EXPORTED | ZTI_NON_UNIQUE));
}

static struct split_cause explain_split(const struct link_map *, struct arena *arena,
                                        const struct occurrence *first,
                                        const struct occurrence *second)
{
    const struct occurrence *culprit = is_hidden(second->record) ? second : first;
    const struct module *module = module_of(culprit->loaded);
    const uint32_t a = first->record->traits;
    const uint32_t b = second->record->traits;
    const bool is_tagged = (a | b) & ZTI_NON_UNIQUE;
    struct split_cause cause = {"RTLD_LOCAL keeps them apart", cures.share_type};
    if (is_hidden(culprit->record) && module->holds_runtime)
        return (struct split_cause){
            arena_format(arena, "%s has a private runtime", module->info.path),
            cures.share_runtime};
    if (is_hidden(culprit->record))
        cause = (struct split_cause){
            arena_format(arena, "%s hides its copy, by visibility or an export list",
                         module->info.path),
            "in every module, " EXPORT_THE_TYPE};
    else if (is_tagged)
        cause.why =
            "only one of them is marked non-unique, and names compare as text only if both are";
    else if (!(a & b & ZTI_WEAK))
        cause.why = "a two-level namespace never merges a strong definition";
    /* Where names are not tagged, plug-ins would not see each other's copy, however exported. */
    const bool stay_apart =
        first->loaded->global_since > second->loaded->scope && !target_tags_names(&module->target);
    const bool is_fundamental =
        fundamental_code(name_in(first->record->symbol), nullptr) != nullptr;
    if (is_fundamental &&
        (module_of(first->loaded)->exports_runtime || module_of(second->loaded)->exports_runtime))
        cause.cure = "the runtime has this type, so leave it out of zti's object";
    else if (is_fundamental)
        cause.cure = "put zti's object in one dylib, and link every module against that instead";
    else if (stay_apart)
        cause.cure = cures.share_type;
    return cause;
}

const struct loader dyld_loader = {
    .name = "dyld",
    .systems = DARWIN,
    .find = dyld_find,
    .find_in_system = dyld_find_in_system,
    .is_always_present = dyld_is_always_present,
    .is_relative = dyld_is_relative,
    .is_global = is_global,
    .bind = bind,
    .identity = identity,
    .explain_split = explain_split,
    .cures = &cures,
};

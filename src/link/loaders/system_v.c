#include "link/loaders/system_v.h"

#include "abi/layout.h"
#include "base/str.h"

#define EXPORT_THE_TYPE                                                                            \
    "export the type: mark it __attribute__((visibility(\"default\"))), and let _ZTI* and _ZTS* "  \
    "through any version script"

const struct loader_cures system_v_cures = {
    .missing_library = "install it, or say where it is with LD_LIBRARY_PATH or --sysroot",
    .export_from_library = EXPORT_THE_TYPE,
    .export_from_program =
        "link the program with -rdynamic, and keep the type's visibility default",
    .share_runtime = "link every module against the shared runtime, without -static-libstdc++",
};

bool binds_locally(const struct occurrence *copy)
{
    const unsigned traits = copy->record->traits;
    return !(traits & ZTI_EXPORTED) || !(traits & (ZTI_INTERPOSABLE | ZTI_NAME_INTERPOSABLE)) ||
           module_of(copy->loaded)->info.kind == ZTI_MODULE_PROGRAM;
}

/* How to make one copy of a type that modules cannot see in each other. */
static const char *way_to_share(const zti_typeinfo *record)
{
    if (fundamental_code(name_in(record->symbol), NULL))
        return "put zti's object in one shared library, and link every module against that instead";
    return "have one shared library define it, with default visibility (a class by its key "
           "function, anything else by using "
           "typeid on it), and have the program and every module link against that";
}

struct split_cause system_v_explain_split(struct arena *arena, const struct occurrence *first,
                                          const struct occurrence *second)
{
    const zti_typeinfo *a = first->record;
    const zti_typeinfo *b = second->record;
    const struct occurrence *culprit =
        !(a->traits & ZTI_EXPORTED) && (b->traits & ZTI_EXPORTED) ? first : second;
    const struct module *module = module_of(culprit->loaded);
    const bool is_hidden = !(culprit->record->traits & ZTI_EXPORTED);
    struct split_cause cause = {"RTLD_LOCAL keeps them apart", NULL};
    if (is_hidden && module->holds_runtime)
        return (struct split_cause){
            arena_format(arena, "%s has a private runtime", module->info.path),
            system_v_cures.share_runtime};
    if (is_hidden && module->info.kind == ZTI_MODULE_PROGRAM)
        cause = (struct split_cause){"the program does not export its copy",
                                     system_v_cures.export_from_program};
    else if (is_hidden)
        cause = (struct split_cause){
            arena_format(arena, "%s hides its copy, by visibility or a version script",
                         module->info.path),
            "in every module, " EXPORT_THE_TYPE};
    else if (binds_locally(culprit))
        cause = (struct split_cause){
            arena_format(arena, "%s binds to its own copy, by -Bsymbolic or protected visibility",
                         module->info.path),
            "link it without -Bsymbolic (-Bsymbolic-functions is safe), and keep the type's "
            "visibility default"};
    else if (a->version && b->version && !equal(a->version, b->version))
        cause.why = "their version scripts give it different versions";
    /* Two plug-ins would not see each other's copy, however well it was exported. */
    const bool stay_apart =
        first->loaded->scope != GLOBAL_SCOPE && first->loaded->scope != second->loaded->scope;
    if (!cause.cure || stay_apart || fundamental_code(name_in(a->symbol), NULL))
        cause.cure = way_to_share(a);
    return cause;
}

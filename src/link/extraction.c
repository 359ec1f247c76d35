#include "link/extraction.h"

struct extraction {
    struct names names;
    loaded_vec providers; /* by number in names: the first module that defines it */
    loaded_vec queue;
    struct loaded_module *current;
};

static bool is_member(const struct loaded_module *loaded)
{
    return loaded->role == ROLE_INPUT && module_of(loaded)->info.member;
}

static bool note_definition(void *context, const struct symbol *symbol)
{
    struct extraction *extraction = context;
    if (!(symbol->traits & ZTI_DEFINED) || !(symbol->traits & ZTI_GLOBAL))
        return true;
    const size_t number = names_add(&extraction->names, symbol->name);
    if (number == NOT_FOUND)
        return false;
    if (number == extraction->providers.count)
        return VEC_PUSH(&extraction->providers, extraction->current);
    if (!is_member(extraction->current))
        extraction->providers.items[number] = extraction->current;
    return true;
}

static bool take(struct extraction *extraction, const char *name)
{
    const size_t number = names_find(&extraction->names, name);
    struct loaded_module *provider =
        number >= extraction->providers.count ? NULL : extraction->providers.items[number];
    if (!provider || !provider->left_out)
        return true;
    provider->left_out = false;
    return VEC_PUSH(&extraction->queue, provider);
}

static bool follow_reference(void *context, const struct symbol *symbol)
{
    return (symbol->traits & ZTI_DEFINED) || (symbol->traits & ZTI_WEAK) ||
           take(context, symbol->name);
}

bool mark_left_out(struct link_map *map, zti_error *error)
{
    bool has_object = false;
    bool has_member = false;
    for (size_t i = 0; i < map->modules.count; i++) {
        const struct loaded_module *loaded = map->modules.items[i];
        has_member |= is_member(loaded);
        has_object |= loaded->role == ROLE_INPUT && !is_member(loaded) &&
                      module_of(loaded)->info.kind == ZTI_MODULE_OBJECT;
    }
    struct extraction extraction = {0};
    bool ok = true;
    for (size_t i = 0; ok && has_object && has_member && i < map->modules.count; i++) {
        struct loaded_module *loaded = extraction.current = map->modules.items[i];
        if (loaded->role != ROLE_INPUT || !module_has_contents(module_of(loaded)))
            continue;
        loaded->left_out = is_member(loaded);
        ok = (loaded->left_out || VEC_PUSH(&extraction.queue, loaded) || no_memory(error)) &&
             module_symbols(module_of(loaded), note_definition, &extraction, error);
    }
    ok = ok && (take(&extraction, "main") || no_memory(error));
    for (size_t i = 0; ok && i < extraction.queue.count; i++)
        ok = module_symbols(module_of(extraction.queue.items[i]), follow_reference, &extraction,
                            error);
    names_free(&extraction.names);
    free(extraction.providers.items);
    free(extraction.queue.items);
    return ok;
}

#include "link/extraction.h"

struct extraction {
    struct names names;
    party_vec providers; /* by number in names: the first party that defines it */
    party_vec queue;
    struct party *current;
};

static bool is_member(const struct party *party)
{
    return party->role == ROLE_INPUT && module_of(party)->info.member;
}

static bool note_definition(void *context, const struct any_symbol *symbol)
{
    struct extraction *extraction = context;
    if (!symbol->defined || !symbol->global)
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
    struct party *provider =
        number >= extraction->providers.count ? NULL : extraction->providers.items[number];
    if (!provider || !provider->left_out)
        return true;
    provider->left_out = false;
    return VEC_PUSH(&extraction->queue, provider);
}

static bool follow_reference(void *context, const struct any_symbol *symbol)
{
    return symbol->defined || symbol->weak || take(context, symbol->name);
}

bool mark_left_out(struct world *world, zti_error *error)
{
    bool has_object = false;
    bool has_member = false;
    for (size_t i = 0; i < world->parties.count; i++) {
        const struct party *party = world->parties.items[i];
        has_member |= is_member(party);
        has_object |= party->role == ROLE_INPUT && !is_member(party) &&
                      module_of(party)->info.kind == ZTI_MODULE_OBJECT;
    }
    struct extraction extraction = {0};
    bool ok = true;
    for (size_t i = 0; ok && has_object && has_member && i < world->parties.count; i++) {
        struct party *party = extraction.current = world->parties.items[i];
        if (party->role != ROLE_INPUT || !module_is_elf(module_of(party)))
            continue;
        party->left_out = is_member(party);
        ok = (party->left_out || VEC_PUSH(&extraction.queue, party) || no_memory(error)) &&
             module_symbols(module_of(party), note_definition, &extraction, error);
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

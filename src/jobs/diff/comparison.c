#include "jobs/diff/comparison.h"

#include "abi/layout.h"
#include "abi/spell.h"
#include "base/str.h"

struct pair *class_named(struct comparison *comparison, const char *symbol)
{
    if (!starts_with(symbol, "_ZT") || !symbol[strlen("_ZT")])
        return nullptr;
    if (!starts_with(symbol, INFO_PREFIX))
        symbol =
            arena_join(&comparison->scratch, INFO_PREFIX, name_in(symbol), strlen(name_in(symbol)));
    const size_t number = names_find(&comparison->symbols, symbol);
    return number < comparison->pairs.count ? &comparison->pairs.items[number] : nullptr;
}

const char *type_of_pair(struct comparison *comparison, struct pair *pair)
{
    if (pair->type)
        return pair->type;
    const char *symbol = any_copy(pair)->symbol;
    struct pair *class = pair->class;
    const char *spelled = symbol[0] == '_' ? nullptr : strstr(symbol, " for ");
    if (class && class != pair)
        pair->type = type_of_pair(comparison, class);
    else if (spelled)
        pair->type = arena_copy(comparison->arena, spelled + strlen(" for "));
    else
        pair->type = spell_type(comparison->arena, nullptr, class ? symbol : name_in(symbol));
    return pair->type;
}

size_t number_for(struct comparison *comparison, const char *text)
{
    const size_t number = names_add(&comparison->numbered, text);
    comparison->scratch.failed |= number == NOT_FOUND;
    return number;
}

void add_change(struct comparison *comparison, struct pair *pair, zti_change change,
                struct cause cause, size_t rank)
{
    if (comparison->breaking_only && !change.breaking && !change.library)
        return;
    comparison->breaks += change.breaking;
    if (!pair->symbol)
        pair->symbol = arena_copy(comparison->arena, any_copy(pair)->symbol);
    change.symbol = pair->symbol;
    change.type = type_of_pair(comparison, pair);
    change.arch = comparison->arch;
    comparison->scratch.failed |=
        !VEC_PUSH(&comparison->found, ((struct found_change){change, cause, rank}));
}

void comparison_free(struct comparison *comparison)
{
    names_free(&comparison->symbols);
    names_free(&comparison->numbered);
    free(comparison->slot_places.items);
    functions_free(&comparison->functions);
    free(comparison->pairs.items);
    free(comparison->found.items);
    free(comparison->texts[OLD].items);
    free(comparison->texts[NEW].items);
    for (size_t i = 0; i < comparison->all_reexports.count; i++)
        reexports_free(comparison->all_reexports.items[i]);
    free(comparison->all_reexports.items);
    arena_free(&comparison->scratch);
}

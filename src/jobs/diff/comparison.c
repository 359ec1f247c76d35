#include "jobs/diff/comparison.h"

#include "abi/layout.h"
#include "abi/spell.h"
#include "base/str.h"

struct pair *related_pair(struct comparison *comparison, const char *prefix, const char *symbol)
{
    if (!starts_with(symbol, "_ZT") || !symbol[strlen("_ZT")])
        return NULL;
    if (!starts_with(symbol, prefix))
        symbol = arena_join(&comparison->scratch, prefix, name_in(symbol), strlen(name_in(symbol)));
    const size_t number = names_find(&comparison->symbols, symbol);
    return number < comparison->pairs.count ? &comparison->pairs.items[number] : NULL;
}

const char *type_of_pair(struct comparison *comparison, struct pair *pair)
{
    if (pair->type)
        return pair->type;
    const char *symbol = any_copy(pair)->symbol;
    struct pair *class = related_pair(comparison, INFO_PREFIX, symbol);
    const char *spelled = class ? NULL : strstr(symbol, " for ");
    if (class && class != pair)
        pair->type = type_of_pair(comparison, class);
    else if (spelled)
        pair->type = arena_copy(comparison->arena, spelled + strlen(" for "));
    else
        pair->type = spell_type(comparison->arena, NULL, class ? symbol : name_in(symbol));
    return pair->type;
}

static const char *keep(struct comparison *comparison, const char *text)
{
    return text ? arena_copy(comparison->arena, text) : NULL;
}

void add_change(struct comparison *comparison, struct pair *pair, zti_change change,
                const char *cause, size_t rank)
{
    if (comparison->breaking_only && !change.breaking)
        return;
    const size_t count = comparison->found.count;
    const char *last = count ? comparison->found.items[count - 1].change.symbol : NULL;
    const char *symbol = any_copy(pair)->symbol;
    change.symbol = same(last, symbol) ? last : keep(comparison, symbol);
    change.arch = comparison->arch;
    change.type = type_of_pair(comparison, pair);
    change.before = keep(comparison, change.before);
    change.after = keep(comparison, change.after);
    change.subject = keep(comparison, change.subject);
    change.function = keep(comparison, change.function);
    const struct found_change found = {
        change, cause ? names_add(&comparison->causes, cause) : NOT_FOUND, rank};
    comparison->scratch.failed |=
        (cause && found.cause == NOT_FOUND) || !VEC_PUSH(&comparison->found, found);
}

void comparison_free(struct comparison *comparison)
{
    names_free(&comparison->symbols);
    names_free(&comparison->causes);
    functions_free(&comparison->functions);
    free(comparison->pairs.items);
    free(comparison->found.items);
    free(comparison->texts[OLD].items);
    free(comparison->texts[NEW].items);
    arena_free(&comparison->scratch);
}

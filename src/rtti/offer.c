#include "rtti/offer.h"

#include "abi/layout.h"
#include "base/str.h"

enum reach reach_of(const struct copy *copy)
{
    /* Nothing links against a program, so what it has is all that it needs. */
    if (copy->module->info.kind == ZTI_MODULE_PROGRAM)
        return REACH_EXPORTED;
    if (!(copy->record->traits & ZTI_EXPORTED))
        return REACH_HIDDEN;
    return copy->record->traits & ZTI_OLD_VERSION ? REACH_OLD_VERSION : REACH_EXPORTED;
}

/* A linker takes the first that it can bind to, which includes an object's hidden globals. */
static unsigned standing(const struct copy *copy)
{
    const unsigned traits = copy->record->traits;
    const bool is_linkable = copy->module->info.kind == ZTI_MODULE_OBJECT &&
                             (traits & (ZTI_GLOBAL | ZTI_OLD_VERSION)) == ZTI_GLOBAL;
    return is_linkable ? REACH_EXPORTED : reach_of(copy);
}

static bool add_copy(struct offer *offer, struct copy copy, zti_error *error)
{
    const size_t number = names_add(&offer->symbols, copy.record->symbol);
    if (number == NOT_FOUND)
        return no_memory(error);
    if (number == offer->copies.count)
        return VEC_PUSH(&offer->copies, copy) || no_memory(error);
    struct copy *holder = &offer->copies.items[number];
    const bool wins = standing(&copy) > standing(holder);
    struct copy loser = wins ? *holder : copy;
    if (wins)
        *holder = copy;
    /* Old programs still use an old version, so it is checked along with the default. */
    if (loser.module != holder->module || reach_of(&loser) != REACH_OLD_VERSION)
        return true;
    struct copy *kept = arena_array(&offer->types.arena, 1, sizeof *kept);
    if (!kept)
        return no_memory(error);
    loser.other = wins ? loser.other : holder->other;
    *kept = loser;
    holder->other = kept;
    return true;
}

static bool add_module(struct offer *offer, const struct module *module, zti_error *error)
{
    offer->has_lists |= !module_is_elf(module);
    for (size_t i = 0; i < module->records.count; i++) {
        const zti_typeinfo *record = &module->records.items[i];
        const char *code = is_own(record) ? fundamental_code(name_in(record->symbol), NULL) : NULL;
        if (code && !(set_add(&offer->types, code, error) &&
                      add_copy(offer, (struct copy){record, module, NULL}, error)))
            return false;
    }
    for (size_t i = 0; i < module->name_strings.count; i++) {
        const struct name_string *string = &module->name_strings.items[i];
        const size_t number = names_add(&offer->string_symbols, name_in(string->symbol));
        if (number == NOT_FOUND ||
            (number == offer->strings.count && !VEC_PUSH(&offer->strings, string->text)))
            return no_memory(error);
    }
    return true;
}

bool offer_add(struct offer *offer, const zti_file *file, zti_error *error)
{
    for (size_t i = 0; i < file->modules.count; i++)
        if (!add_module(offer, &file->modules.items[i], error))
            return fail_in(error, file->path);
    return true;
}

const struct copy *offer_find(const struct offer *offer, const char *symbol)
{
    const size_t number = names_find(&offer->symbols, symbol);
    return number == NOT_FOUND ? NULL : &offer->copies.items[number];
}

const char *offer_name_of(const struct offer *offer, const struct copy *copy)
{
    if (!(copy->record->traits & ZTI_NAME_IMPORTED))
        return copy->record->name;
    const size_t number = names_find(&offer->string_symbols, copy->record->name);
    return number == NOT_FOUND ? NULL : offer->strings.items[number];
}

void offer_free(struct offer *offer)
{
    names_free(&offer->symbols);
    names_free(&offer->string_symbols);
    free(offer->copies.items);
    free(offer->strings.items);
    set_free(&offer->types);
}

#include "jobs/verify/definitions.h"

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

bool copy_has_contents(const struct copy *copy)
{
    return module_has_contents(copy->module) && !(copy->record->traits & ZTI_FORWARDED);
}

/* A linker takes the first that it can bind to, which includes an object's hidden globals. */
static unsigned standing(const struct copy *copy)
{
    const unsigned traits = copy->record->traits;
    const bool is_linkable = copy->module->info.kind == ZTI_MODULE_OBJECT &&
                             (traits & (ZTI_GLOBAL | ZTI_OLD_VERSION)) == ZTI_GLOBAL;
    return is_linkable ? REACH_EXPORTED : reach_of(copy);
}

static bool add_copy(struct definitions *definitions, struct copy copy, zti_error *error)
{
    const size_t number = names_add(&definitions->symbols, copy.record->symbol);
    if (number == NOT_FOUND)
        return no_memory(error);
    if (number == definitions->copies.count)
        return VEC_PUSH(&definitions->copies, copy) || no_memory(error);
    struct copy *holder = &definitions->copies.items[number];
    const bool wins = standing(&copy) > standing(holder);
    struct copy loser = wins ? *holder : copy;
    if (wins)
        *holder = copy;
    /* Old programs still use an old version, so it is checked along with the default. */
    if (loser.module != holder->module || reach_of(&loser) != REACH_OLD_VERSION)
        return true;
    struct copy *kept = arena_array(&definitions->types.arena, 1, sizeof *kept);
    if (!kept)
        return no_memory(error);
    loser.other = wins ? loser.other : holder->other;
    *kept = loser;
    holder->other = kept;
    return true;
}

static bool add_module(struct definitions *definitions, const struct module *module,
                       zti_error *error)
{
    definitions->names_only |= !module_has_contents(module);
    for (size_t i = 0; i < module->records.count; i++) {
        const zti_typeinfo *record = &module->records.items[i];
        const char *code =
            is_own(record) ? fundamental_code(name_in(record->symbol), nullptr) : nullptr;
        definitions->names_only |= code && (record->traits & ZTI_FORWARDED);
        if (code && !(set_add(&definitions->types, code, error) &&
                      add_copy(definitions, (struct copy){record, module, nullptr}, error)))
            return false;
    }
    for (size_t i = 0; i < module->name_strings.count; i++) {
        const struct name_string *string = &module->name_strings.items[i];
        const size_t number = names_add(&definitions->string_symbols, name_in(string->symbol));
        if (number == NOT_FOUND || (number == definitions->strings.count &&
                                    !VEC_PUSH(&definitions->strings, string->text)))
            return no_memory(error);
    }
    return true;
}

bool definitions_add(struct definitions *definitions, const zti_file *file, zti_error *error)
{
    for (size_t i = 0; i < file->modules.count; i++)
        if (!add_module(definitions, &file->modules.items[i], error))
            return fail_in(error, file->path);
    return true;
}

const struct copy *definitions_find(const struct definitions *definitions, const char *symbol)
{
    const size_t number = names_find(&definitions->symbols, symbol);
    return number == NOT_FOUND ? nullptr : &definitions->copies.items[number];
}

const char *definitions_name_of(const struct definitions *definitions, const struct copy *copy)
{
    if (!(copy->record->traits & ZTI_NAME_IMPORTED))
        return copy->record->name;
    const size_t number = names_find(&definitions->string_symbols, copy->record->name);
    return number == NOT_FOUND ? nullptr : definitions->strings.items[number];
}

void definitions_free(struct definitions *definitions)
{
    names_free(&definitions->symbols);
    names_free(&definitions->string_symbols);
    free(definitions->copies.items);
    free(definitions->strings.items);
    set_free(&definitions->types);
}

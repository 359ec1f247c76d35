#include "jobs/allowances.h"

#include "abi/layout.h"
#include "abi/mangle.h"
#include "base/str.h"

static void add(struct allowances *allowances, struct names *names, struct span text)
{
    struct arena *arena = &allowances->arena;
    arena->failed |= names_add(names, arena_copy_n(arena, text.data, text.size)) == NOT_FOUND;
}

static void add_types(struct allowances *allowances, const zti_target *target)
{
    const string_vec *words = &allowances->words.list;
    char name[NAME_SIZE];
    for (size_t i = 0; i < words->count; i++)
        if (mangle_type(target, span_of(words->items[i]), true, name, nullptr))
            add(allowances, &allowances->types, span_of(name));
}

void allowances_read(struct allowances *allowances, zti_strings lists)
{
    for (size_t i = 0; i < lists.count; i++) {
        struct span rest = span_of(lists.items[i]);
        for (struct span word; next_list_item(&rest, &word);)
            if (word.size)
                add(allowances, &allowances->words, word);
    }
    add_types(allowances, nullptr);
}

void allowances_free(struct allowances *allowances)
{
    names_free(&allowances->words);
    names_free(&allowances->types);
    arena_free(&allowances->arena);
}

bool allows_word(const struct allowances *allowances, const char *text)
{
    return text && allowances->words.list.count && names_has(&allowances->words, text);
}

/* "long double" is both the target's, and `e` as a demangler shows it. */
static void read_for_target(struct allowances *allowances, const zti_target *target)
{
    const char *const codes[] = {target->long_double.code, target_float128(target),
                                 target_bf16(target)};
    if (memcmp(codes, allowances->wide_codes, sizeof codes) == 0)
        return;
    memcpy(allowances->wide_codes, codes, sizeof codes);
    names_free(&allowances->types);
    add_types(allowances, nullptr);
    add_types(allowances, target);
}

bool allows_type(struct allowances *allowances, const zti_target *target, const char *symbol)
{
    if (!allowances->words.list.count || !starts_with(symbol, INFO_PREFIX))
        return false;
    if (target)
        read_for_target(allowances, target);
    const char *name = name_in(symbol);
    const char *code = fundamental_code(name, nullptr);
    return allows_word(allowances, name) || allows_word(allowances, code) ||
           names_has(&allowances->types, name) || (code && names_has(&allowances->types, code));
}

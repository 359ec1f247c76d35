#include "jobs/diff/functions.h"

#include "abi/member_name.h"
#include "abi/spell.h"
#include "base/str.h"

/* The ( that opens the parameters, or the end of the text. */
static size_t parameters_at(const char *text)
{
    const char *close = strrchr(text, ')');
    size_t depth = 0;
    for (size_t at = close ? (size_t)(close - text) + 1 : 0; at-- > 0;) {
        depth += text[at] == ')';
        if (text[at] == '(' && --depth == 0)
            return at;
    }
    return strlen(text);
}

/* The :: before the function's own name, or 0. A conversion's name may have more of them. */
static size_t class_length_of(const char *text)
{
    const struct span name = {text, parameters_at(text)};
    const struct span conversion = span_find(name, "::operator ");
    if (conversion.size)
        return name.size - conversion.size;
    for (size_t at = name.size; at-- > 1;)
        if (text[at] == ':' && text[at - 1] == ':')
            return at - 1;
    return 0;
}

static const char *spell_target(struct arena *arena, const char *symbol)
{
    /* Optimisers add suffixes such as .lto_priv.0 to the names of local functions. */
    const char *end = strrchr(symbol, 'E');
    const char *suffix = end ? strchr(end, '.') : nullptr;
    const char *bare = suffix ? arena_copy_n(arena, symbol, (size_t)(suffix - symbol)) : symbol;
    const char *text = starts_with(bare, "_Z") ? spell_type(arena, nullptr, bare) : bare;
    const char *target = starts_with(bare, "_ZT") ? strstr(text, "thunk to ") : nullptr;
    return target ? target + strlen("thunk to ") : text;
}

static bool learn(struct functions *functions, struct arena *arena, const char *symbol)
{
    struct function *function = arena_array(arena, 1, sizeof *function);
    if (!function)
        return false;
    symbol = arena_copy(arena, symbol);
    const char *text = spell_target(arena, symbol);
    const size_t length = class_length_of(text);
    const char *signature = length ? text + length + strlen("::") : text;
    *function = (struct function){symbol, text, length, .is_destructor = signature[0] == '~'};
    const bool is_deleting = function->is_destructor && kind_of_destructor(symbol) == '0';
    if (function->is_destructor)
        signature = is_deleting ? "~ deleting" : "~";
    if (is_deleting)
        function->spelling = arena_format(arena, "%s [deleting]", text);
    function->signature = names_add(&functions->signatures, signature);
    return function->signature != NOT_FOUND && VEC_PUSH(&functions->known, function);
}

const struct function *function_of(struct functions *functions, struct arena *arena,
                                   const char *symbol)
{
    static const struct function unknown = {"", ""};
    struct recent_function *recent =
        &functions->recent[hash_number((uintptr_t)symbol) % COUNT_OF(functions->recent)];
    if (recent->symbol == symbol)
        return recent->function;
    const size_t number = arena->failed ? NOT_FOUND : names_add(&functions->symbols, symbol);
    if (number == NOT_FOUND ||
        (number == functions->known.count && !learn(functions, arena, symbol)))
        arena->failed = true;
    *recent =
        (struct recent_function){symbol, arena->failed ? &unknown : functions->known.items[number]};
    return recent->function;
}

bool is_member_of(const struct function *function, const char *class)
{
    return span_is((struct span){function->spelling, function->class_length}, class);
}

void functions_free(struct functions *functions)
{
    names_free(&functions->symbols);
    names_free(&functions->signatures);
    free(functions->known.items);
}

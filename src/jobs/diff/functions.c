#include "jobs/diff/functions.h"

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

/* D0, and not D1 or D2, stands before any ABI tag and the empty parameters. */
static bool is_deleting(const char *symbol)
{
    return ends_with(symbol, "D0Ev") || strstr(symbol, "D0B");
}

static struct function spell_function(struct arena *arena, const char *symbol)
{
    /* Optimisers add suffixes such as .lto_priv.0 to the names of local functions. */
    const char *end = strrchr(symbol, 'E');
    const char *suffix = end ? strchr(end, '.') : NULL;
    const char *bare = suffix ? arena_copy_n(arena, symbol, (size_t)(suffix - symbol)) : symbol;
    const char *text = starts_with(bare, "_Z") ? spell_type(arena, NULL, bare) : bare;
    const char *target = starts_with(bare, "_ZT") ? strstr(text, "thunk to ") : NULL;
    text = target ? target + strlen("thunk to ") : text;
    const size_t length = class_length_of(text);
    const struct function function = {text, length, length ? text + length + strlen("::") : text};
    if (!is_destructor(function))
        return function;
    return is_deleting(bare)
               ? (struct function){arena_format(arena, "%s [deleting]", text), length, "~ deleting"}
               : (struct function){text, length, "~"};
}

struct function function_of(struct functions *functions, struct arena *arena, const char *symbol)
{
    const size_t number = arena->failed ? NOT_FOUND : names_add(&functions->symbols, symbol);
    if (number == functions->spelled.count)
        arena->failed |= !VEC_PUSH(&functions->spelled, spell_function(arena, symbol));
    arena->failed |= number == NOT_FOUND;
    return arena->failed ? (struct function){"", 0, ""} : functions->spelled.items[number];
}

void functions_free(struct functions *functions)
{
    names_free(&functions->symbols);
    free(functions->spelled.items);
}

#include "text/script.h"

#include "base/str.h"

#define LISTING_COMMANDS "INPUT GROUP STARTUP"
#define HARMLESS_COMMANDS "OUTPUT_FORMAT OUTPUT_ARCH TARGET EXTERN ENTRY"

enum { MOST_SCRIPT_INPUTS = 4096, MOST_SCRIPT_DIRECTORIES = 64 };

static struct span skip_blanks(struct span text)
{
    while (text.size) {
        struct span comment;
        if (is_space(text.data[0]) || text.data[0] == ',' || text.data[0] == ';')
            text = span_from(text, 1);
        else if (span_starts(text, "/*"))
            text = span_from(span_find(span_from(text, 2), "*/"), 2);
        else if (span_starts(text, "#"))
            next_line(&text, &comment);
        else
            break;
    }
    return text;
}

/* A parenthesis, a quoted name or a word. False at the end. */
static bool next_token(struct span *text, struct span *token)
{
    *text = skip_blanks(*text);
    if (span_starts(*text, "\"")) {
        *text = span_from(*text, 1);
        return next_field(text, "\"", token);
    }
    size_t length = 0;
    while (length < text->size && !strchr("(),;", text->data[length]) &&
           !is_space(text->data[length]))
        length++;
    *token = span_upto(*text, length ? length : 1);
    *text = span_from(*text, token->size);
    return token->size != 0;
}

static bool is_among(struct span token, const char *words)
{
    char word[32];
    return copy_text(word, sizeof word, token) && has_word(words, word);
}

bool is_script(struct span text)
{
    struct span command;
    struct span next;
    return next_token(&text, &command) && next_token(&text, &next) &&
           (span_is(command, "INCLUDE") ||
            (span_is(next, "(") &&
             is_among(command, LISTING_COMMANDS " SEARCH_DIR " HARMLESS_COMMANDS)));
}

static bool add_name(struct arena *arena, string_vec *names, struct span name, zti_error *error)
{
    return !names || VEC_PUSH(names, arena_copy_n(arena, name.data, name.size)) || no_memory(error);
}

/* "(names...)", where AS_NEEDED may open more parentheses. */
static bool read_arguments(struct arena *arena, struct span *text, string_vec *names,
                           zti_error *error)
{
    size_t depth = 0;
    for (struct span token; next_token(text, &token);) {
        if (span_is(token, "("))
            depth++;
        else if (!depth)
            break;
        else if (span_is(token, ")"))
            depth--;
        else if (!span_is(token, "AS_NEEDED") && !add_name(arena, names, token, error))
            return false;
        if (!depth)
            return true;
    }
    return bad_input(error, "a linker script whose parentheses do not match");
}

bool script_read(struct arena *arena, struct span text, struct script *script, zti_error *error)
{
    for (struct span command; next_token(&text, &command);) {
        struct span name;
        bool ok = false;
        if (span_is(command, "INCLUDE") && next_token(&text, &name))
            ok = add_name(arena, &script->inputs, name, error);
        else if (is_among(command, LISTING_COMMANDS))
            ok = read_arguments(arena, &text, &script->inputs, error);
        else if (span_is(command, "SEARCH_DIR"))
            ok = read_arguments(arena, &text, &script->directories, error);
        else if (is_among(command, HARMLESS_COMMANDS))
            ok = read_arguments(arena, &text, nullptr, error);
        else
            ok = bad_input(error,
                           "a linker script with '%.*s', which zti cannot follow; name the "
                           "libraries themselves",
                           (int)span_upto(command, 40).size, command.data);
        if (!ok)
            return false;
    }
    if (script->inputs.count > MOST_SCRIPT_INPUTS ||
        script->directories.count > MOST_SCRIPT_DIRECTORIES)
        return bad_input(error, "a linker script with more than %d inputs or %d directories",
                         MOST_SCRIPT_INPUTS, MOST_SCRIPT_DIRECTORIES);
    return script->inputs.count || bad_input(error, "a linker script that names no file");
}

void script_free(struct script *script)
{
    free(script->inputs.items);
    free(script->directories.items);
}

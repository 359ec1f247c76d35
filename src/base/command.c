#include "base/command.h"

#include "base/buffer.h"
#include "base/path.h"
#include "base/source.h"
#include "base/str.h"

enum { MOST_RESPONSE_FILES = 2000 };

/* Takes one word off `line`. False if a quote is left open. */
static bool take_word(struct span *line, struct buffer *word)
{
    char quote = '\0';
    size_t i = 0;
    for (; i < line->size && (quote || !is_space(line->data[i])); i++) {
        const char c = line->data[i];
        if (c == quote)
            quote = '\0';
        else if (!quote && (c == '\'' || c == '"'))
            quote = c;
        else if (c == '\\' && quote != '\'' && i + 1 < line->size)
            buffer_add(word, &line->data[++i], 1);
        else
            buffer_add(word, &c, 1);
    }
    *line = span_from(*line, i);
    return !quote;
}

bool command_split(struct arena *arena, struct span line, string_vec *words, zti_error *error)
{
    for (line = trim(line); line.size; line = trim(line)) {
        struct buffer word = {};
        const bool closed = take_word(&line, &word);
        if (!VEC_PUSH(words, arena_adopt(arena, buffer_finish(&word, nullptr))))
            return no_memory(error);
        if (!closed)
            return bad_argument(error, "a quote is not closed");
    }
    return arena_ok(arena, error);
}

const char *command_quote(struct arena *arena, const char *word)
{
    bool plain = word[0] != '\0';
    for (const char *c = word; *c; c++)
        plain &= is_identifier_char(*c) || strchr("+,-./:=@", *c) != nullptr;
    if (plain)
        return word;
    struct buffer quoted = {};
    buffer_add_text(&quoted, "'");
    for (const char *c = word; *c; c++)
        buffer_add(&quoted, *c == '\'' ? "'\\''" : c, *c == '\'' ? 4 : 1);
    buffer_add_text(&quoted, "'");
    return arena_adopt(arena, buffer_finish(&quoted, nullptr));
}

/* Errs towards no: it leaves out every block that has a control, a format mark or a gap. */
static bool is_fit_to_show(struct span word)
{
    for (size_t length = 0; word.size; word = span_from(word, length)) {
        const unsigned char first = (unsigned char)word.data[0];
        length = first >= ' ' && first < 0x7f ? 1 : utf8_length(word);
        if (!length || first == 0xc2 || first == 0xe0 || first == 0xe2 || first >= 0xed)
            return false;
    }
    return true;
}

const char *command_quote_shown(struct arena *arena, const char *word)
{
    if (is_fit_to_show(span_of(word)))
        return command_quote(arena, word);
    struct buffer quoted = {};
    buffer_add_text(&quoted, "\"$(printf '");
    for (const char *c = word; *c; c++)
        if (is_identifier_char(*c) || strchr("./", *c) || (*c == '-' && c > word))
            buffer_add(&quoted, c, 1);
        else
            buffer_format(&quoted, "\\%03o", (unsigned char)*c);
    buffer_add_text(&quoted, "')\"");
    return arena_adopt(arena, buffer_finish(&quoted, nullptr));
}

const char *command_join(struct arena *arena, const string_vec *words)
{
    struct buffer line = {};
    for (size_t i = 0; i < words->count; i++)
        buffer_add_item(&line, " ", command_quote(arena, words->items[i]));
    return arena_adopt(arena, buffer_finish(&line, nullptr));
}

bool command_add(string_vec *words, const char *const *items, size_t count, zti_error *error)
{
    for (size_t i = 0; i < count; i++)
        if (!VEC_PUSH(words, items[i]))
            return no_memory(error);
    return true;
}

/* Puts the file's words on `pending`, the first of them on top. */
static bool push_response_file(struct arena *arena, const char *path, string_vec *pending,
                               zti_error *error)
{
    struct source source;
    if (!source_open(&source, path, SOURCE_REGULAR, error))
        return false;
    string_vec words = {};
    const size_t mark = span_starts(source.bytes, "\xef\xbb\xbf") ? 3 : 0;
    bool ok =
        command_split(arena, span_from(source.bytes, mark), &words, error) || fail_in(error, path);
    for (size_t i = words.count; ok && i-- > 0;)
        ok = VEC_PUSH(pending, words.items[i]) || no_memory(error);
    free(words.items);
    source_close(&source);
    return ok;
}

bool command_expand(struct arena *arena, zti_strings given, string_vec *words, zti_error *error)
{
    string_vec pending = {};
    size_t files = 0;
    bool ok = true;
    for (size_t i = 0; ok && (pending.count || i < given.count);) {
        const char *word = pending.count ? pending.items[--pending.count] : given.items[i++];
        if (word[0] != '@' || !is_regular_file(word + 1))
            ok = VEC_PUSH(words, word) || no_memory(error);
        else if (++files > MOST_RESPONSE_FILES)
            ok = bad_input(error, "%s: more than %d response files; does one name itself?",
                           word + 1, MOST_RESPONSE_FILES);
        else
            ok = push_response_file(arena, word + 1, &pending, error);
    }
    free(pending.items);
    return ok;
}

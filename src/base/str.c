#include "base/str.h"

#include <fnmatch.h>

bool has_word(const char *words, const char *word)
{
    const size_t length = strlen(word);
    for (const char *at = words; at && length && (at = strstr(at, word)); at++)
        if ((at == words || at[-1] == ' ') && (at[length] == ' ' || !at[length]))
            return true;
    return false;
}

/* Most patterns fail in the letters that they start with, and are spared fnmatch. */
static bool starts_alike(const char *pattern, const char *word)
{
    size_t i = 0;
    while (pattern[i] == word[i] && is_identifier_char(word[i]))
        i++;
    return !is_identifier_char(pattern[i]);
}

bool matches_any(const char *patterns, const char *word)
{
    char pattern[64];
    for (const char *next = patterns; *next;) {
        const struct span field = {next, strcspn(next, " ")};
        if (starts_alike(next, word) && copy_text(pattern, sizeof pattern, field) &&
            fnmatch(pattern, word, 0) == 0)
            return true;
        next += field.size + (next[field.size] == ' ');
    }
    return false;
}

size_t utf8_length(struct span text)
{
    const unsigned char first = text.size ? (unsigned char)text.data[0] : 0;
    const size_t length = first < 0xc2 || first > 0xf4 ? 0
                          : first < 0xe0               ? 2
                          : first < 0xf0               ? 3
                                                       : 4;
    for (size_t i = 1; i < length; i++)
        if (i == text.size || ((unsigned char)text.data[i] & 0xc0) != 0x80)
            return 0;
    return length;
}

struct span trim(struct span text)
{
    while (text.size && is_space(text.data[text.size - 1]))
        text.size--;
    while (text.size && is_space(text.data[0]))
        text = span_from(text, 1);
    return text;
}

bool next_field(struct span *rest, const char *separators, struct span *field)
{
    if (!rest->size)
        return false;
    uint64_t is_separator[4] = {};
    for (size_t i = strlen(separators); i-- > 0;) {
        const unsigned char c = (unsigned char)separators[i];
        is_separator[c / 64] |= UINT64_C(1) << c % 64;
    }
    const unsigned char *text = (const unsigned char *)rest->data;
    size_t length = 0;
    while (length < rest->size && !(is_separator[text[length] / 64] >> text[length] % 64 & 1))
        length++;
    *field = span_upto(*rest, length);
    *rest = span_from(*rest, length + 1);
    return true;
}

struct span take_until(struct span *rest, const char *stops)
{
    size_t length = 0;
    for (size_t depth = 0; length < rest->size; length++) {
        const char c = rest->data[length];
        if (c == '<' || c == '(')
            depth++;
        else if ((c == '>' || c == ')') && depth)
            depth--;
        else if (!depth && strchr(stops, c))
            break;
    }
    const struct span taken = trim(span_upto(*rest, length));
    *rest = span_from(*rest, length);
    return taken;
}

bool next_list_item(struct span *rest, struct span *item)
{
    if (!rest->size)
        return false;
    *item = take_until(rest, ",");
    *rest = span_from(*rest, 1);
    return true;
}

bool copy_text(char *destination, size_t size, struct span text)
{
    if (text.size >= size)
        return false;
    memcpy(destination, text.data, text.size);
    destination[text.size] = '\0';
    return true;
}

bool take_number(struct span *text, uint64_t *number)
{
    enum { MOST_DIGITS = 18 };
    size_t digits = 0;
    for (*number = 0; digits < text->size && is_digit(text->data[digits]); digits++)
        *number = *number * 10 + (uint64_t)(text->data[digits] - '0');
    *text = span_from(*text, digits);
    return digits > 0 && digits <= MOST_DIGITS;
}

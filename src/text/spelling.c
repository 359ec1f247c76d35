#include "text/spelling.h"

#include "abi/mangle.h"
#include "base/str.h"

/* A demangled type has a space only after one of these, or before one of those. */
#define MODIFIERS "unsigned signed long short"
#define MODIFIED "int char long short double __int128 _BitInt _Accum _Fract"
#define SUFFIXES "const volatile restrict _Complex _Imaginary _Accum _Fract __vector noexcept"

#define ANONYMOUS "(anonymous"

static size_t word_length(struct span text)
{
    size_t length = 0;
    for (size_t step = 1; step && length < text.size; length += step)
        step = is_identifier_char(text.data[length]) || text.data[length] == '$'
                   ? 1
                   : utf8_length(span_from(text, length));
    return length;
}

static struct span first_word(struct span text)
{
    return span_upto(text, word_length(text));
}

static struct span last_word(struct span text)
{
    size_t start = text.size;
    while (start && is_identifier_char(text.data[start - 1]))
        start--;
    return span_from(text, start);
}

static bool is_among(const char *words, struct span word)
{
    char text[16];
    return copy_text(text, sizeof text, word) && has_word(words, text);
}

/* The length of the brackets that `text` starts with, or of the line if they stay open. */
static size_t group_length(struct span text, bool *closed)
{
    size_t depth = 0;
    size_t parentheses = 0; /* in which < and > may be operators */
    size_t at = 0;
    do {
        const char c = text.data[at++];
        if (c == '(' || c == '[' || c == '{')
            parentheses++;
        else if (c == ')' || c == ']' || c == '}')
            parentheses -= parentheses != 0;
        else if (!parentheses && (c == '<' || c == '>'))
            depth += c == '<' ? 1 : SIZE_MAX;
    } while ((depth || parentheses) && at < text.size && text.data[at] != '\n');
    *closed = !depth && !parentheses;
    return at;
}

/* "[3]" or "[abi:cxx11]", as against a remark such as "[--no-allow-shlib-undefined]". */
static bool is_subscript(struct span text)
{
    struct span rest = span_from(text, 1);
    uint64_t bound = 0;
    (void)take_number(&rest, &bound);
    return span_starts(text, "[abi:") || (span_starts(text, "[") && span_starts(rest, "]"));
}

/* "(*)" or "(int)", as against a remark such as "(referenced by main)" or "(./libx.so)". */
static bool is_declarator(struct span text)
{
    const struct span word = first_word(span_from(text, 1));
    const struct span next = span_from(text, 1 + word.size);
    if (!span_starts(text, "("))
        return false;
    if (!span_starts(next, " "))
        return !next.size || strchr("\n,()*&:<", next.data[0]);
    return is_among(MODIFIERS, word) || is_among(SUFFIXES, first_word(span_from(next, 1)));
}

static bool goes_on_after_space(struct span left, struct span right)
{
    const struct span word = first_word(right);
    return is_among(SUFFIXES, word) ||
           (is_among(MODIFIERS, last_word(left)) && is_among(MODIFIED, word)) ||
           (word.size && span_starts(span_from(right, word.size), "::*")) || is_subscript(right) ||
           is_declarator(right);
}

static size_t part_length(struct span text, size_t at, bool *closed)
{
    const struct span rest = span_from(text, at);
    const char c = rest.data[0];
    if (c == '<' || c == '{' ||
        (c == '(' && (is_declarator(rest) || span_starts(rest, ANONYMOUS))) ||
        (c == '[' && is_subscript(rest)))
        return group_length(rest, closed);
    if (c == ' ')
        return at && goes_on_after_space(span_upto(text, at), span_from(rest, 1));
    if (c == '*' || c == '&')
        return 1;
    return span_starts(rest, "::") ? 2 : word_length(rest);
}

static size_t measure(struct span text, bool *closed)
{
    size_t length = 0;
    *closed = true;
    for (size_t part = 1; part && length < text.size; length += part)
        part = part_length(text, length, closed);
    return length;
}

size_t spelling_length(struct span text)
{
    bool closed = true;
    return trim(span_upto(text, measure(text, &closed))).size;
}

/* No program may declare such a name, so it is a built-in type's or a piece of one. */
static bool is_start_of_reserved(struct span spelling)
{
    const struct type_row *type = nullptr;
    for (size_t i = 0; span_starts(spelling, "_") && (type = type_row_at(i)); i++)
        if (strlen(type->spelling) > spelling.size &&
            memcmp(type->spelling, spelling.data, spelling.size) == 0)
            return !spells_fundamental(spelling);
    return false;
}

bool spelling_is_whole(struct span spelling)
{
    bool closed = true;
    (void)measure(spelling, &closed);
    return spelling.size && closed && !span_ends(spelling, "::") &&
           !is_among("unsigned signed", last_word(spelling)) && !is_start_of_reserved(spelling);
}

bool spelling_needs_space(struct span left, struct span right)
{
    const struct span word = first_word(right);
    return span_ends(left, ",") || (span_ends(left, ">") && span_starts(right, "> ")) ||
           (is_among(MODIFIERS, last_word(left)) && is_among(MODIFIED, word)) ||
           (span_ends(left, ANONYMOUS) && word.size) ||
           (is_among(SUFFIXES, word) && !span_ends(left, "_") && !span_ends(left, ":"));
}

/* Most spellings are of classes, and this spares them the mangler's search for a near miss. */
static bool may_be_fundamental(struct span spelling)
{
    const struct span word = first_word(spelling);
    if (span_starts(spelling, "std::"))
        return span_starts(spelling, "std::nullptr_t") || span_starts(spelling, "std::bfloat16_t");
    if (span_starts(span_from(spelling, word.size), "::") ||
        memchr(spelling.data, '<', spelling.size))
        return false;
    return span_starts(word, "_") ||
           is_among(MODIFIERS " void bool wchar_t char int float double char8_t char16_t char32_t "
                              "decimal32 decimal64 decimal128 half decltype const",
                    word);
}

static bool mangle_fundamental(struct span spelling, char name[NAME_SIZE])
{
    return may_be_fundamental(spelling) && mangle_type(nullptr, spelling, true, name, nullptr);
}

bool spells_fundamental(struct span spelling)
{
    char name[NAME_SIZE];
    return mangle_fundamental(spelling, name);
}

/* <source-name> */
static char *put_source_name(char *end, struct span word)
{
    char digits[24];
    size_t count = 0;
    for (size_t size = word.size; size; size /= 10)
        digits[count++] = (char)('0' + size % 10);
    while (count)
        *end++ = digits[--count];
    memcpy(end, word.data, word.size);
    return end + word.size;
}

/* "a::B[abi:c]" gives "1a1BB1c". NULL if the spelling has anything but names and their tags. */
static char *put_names(char *end, struct span rest)
{
    for (bool in_tag = false; rest.size;) {
        const struct span word = first_word(rest);
        if (!word.size || is_digit(word.data[0]))
            return nullptr;
        end = put_source_name(end, word);
        rest = span_from(rest, word.size);
        if (in_tag && !span_starts(rest, "]"))
            return nullptr;
        rest = span_from(rest, in_tag);
        in_tag = span_starts(rest, "[abi:");
        if (in_tag)
            *end++ = 'B';
        else if (rest.size && (!span_starts(rest, "::") || rest.size == strlen("::")))
            return nullptr;
        rest = span_from(rest, in_tag ? strlen("[abi:") : strlen("::"));
    }
    return end;
}

/* <name>, for "A" and "a::B". */
static const char *mangle_class(struct arena *arena, const char *prefix, struct span spelling)
{
    const bool in_std = span_starts(spelling, "std::");
    const struct span names = span_from(spelling, in_std ? strlen("std::") : 0);
    const bool nested = span_contains(names, "::");
    /* Each name is at least as long as its length's digits. */
    char *symbol = arena_array(arena, strlen(prefix) + 2 * names.size + sizeof "NStE", 1);
    if (!symbol)
        return "";
    char *end = put_names(
        stpcpy(stpcpy(stpcpy(symbol, prefix), nested ? "N" : ""), in_std ? "St" : ""), names);
    return end && stpcpy(end, nested ? "E" : "") ? symbol : nullptr;
}

static const char *abbreviation_of(struct span spelling)
{
    static const char *const abbreviations[][2] = {
        {"std::istream", "Si"},
        {"std::ostream", "So"},
        {"std::iostream", "Sd"},
        {"std::basic_istream<char, std::char_traits<char> >", "Si"},
        {"std::basic_ostream<char, std::char_traits<char> >", "So"},
        {"std::basic_iostream<char, std::char_traits<char> >", "Sd"},
    };
    for (size_t i = 0; span_starts(spelling, "std::") && i < COUNT_OF(abbreviations); i++)
        if (span_is(spelling, abbreviations[i][0]))
            return abbreviations[i][1];
    return nullptr;
}

const char *mangle_spelling(struct arena *arena, const char *prefix, struct span spelling)
{
    char fundamental[NAME_SIZE];
    if (!spelling.size)
        return nullptr;
    const char *name =
        mangle_fundamental(spelling, fundamental) ? fundamental : abbreviation_of(spelling);
    if (name)
        return arena_join(arena, prefix, name, strlen(name));
    return memchr(spelling.data, '<', spelling.size) ? nullptr
                                                     : mangle_class(arena, prefix, spelling);
}

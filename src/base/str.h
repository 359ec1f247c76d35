/* Small questions about strings. None depends on the locale. */
#ifndef ZTI_BASE_STR_H
#define ZTI_BASE_STR_H

#include "base/span.h"

static inline bool equal(const char *a, const char *b)
{
    return strcmp(a, b) == 0;
}

/* As equal(), where either may be NULL. */
static inline bool same(const char *a, const char *b)
{
    return a && b ? equal(a, b) : a == b;
}

static inline bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static inline bool ends_with(const char *text, const char *suffix)
{
    return span_ends(span_of(text), suffix);
}

static inline char small_letter(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

/* In lower case, as tools print them. */
static inline bool is_hex_digit(char c)
{
    return is_digit(c) || (c >= 'a' && c <= 'f');
}

static inline bool is_identifier_char(char c)
{
    return is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

static inline bool is_space(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

/* Whether `word` is among the space-separated `words`, which may be NULL. */
bool has_word(const char *words, const char *word);

/* Whether `word` matches one of the space-separated shell patterns. */
bool matches_any(const char *patterns, const char *word);

/* The length of the UTF-8 sequence, past ASCII, that `text` starts with; else 0. */
size_t utf8_length(struct span text);

struct span trim(struct span text);

/* Takes the text up to the next of `separators` off `rest`. False once nothing is left. */
bool next_field(struct span *rest, const char *separators, struct span *field);

/* Takes the text before the first of `stops` that is outside all <> and (), and trims it. */
struct span take_until(struct span *rest, const char *stops);

/* As next_field() with commas, but for those inside <> and (). The field is trimmed. */
bool next_list_item(struct span *rest, struct span *item);

/* Copies `text` and a NUL into `size` bytes. False if it does not fit. */
bool copy_text(char *destination, size_t size, struct span text);

/* Takes leading decimal digits off `text`. False if there are none, or too many. */
bool take_number(struct span *text, uint64_t *number);

#endif

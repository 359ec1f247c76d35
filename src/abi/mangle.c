/*
 * A spelling is a run of specifiers in any order, then stars, each with its own qualifiers. It
 * mangles from the outside in, so "const int *volatile" is V P K i (ABI 5.1.5).
 */
#include "abi/mangle.h"

#include "abi/layout.h"
#include "base/str.h"

#include <stdio.h>
#include <stdlib.h>

enum { WORD_SIZE = 96, MOST_POINTERS = 64, MOST_BITS = 1 << 23 };

enum qualifier { RESTRICT = 1, VOLATILE = 2, CONST = 4 };

struct parser {
    const zti_target *target;
    struct span whole, rest;
    zti_error *error;
    char base[WORD_SIZE]; /* the word that names the type, such as "int" or "_BitInt(7)" */
    unsigned signs, shorts, longs;
    bool is_unsigned;
    const char *domain;                     /* "C" for complex, "G" for imaginary */
    unsigned qualifiers[MOST_POINTERS + 1]; /* of the base, then of each pointer */
    unsigned pointers;
};

static bool reject(const struct parser *parser, const char *why)
{
    return bad_argument(parser->error, "'%.*s' %s", (int)span_upto(parser->whole, 200).size,
                        parser->whole.data, why);
}

/* A name with any "::", and its argument in parentheses, without the spaces. */
static bool next_word(struct parser *parser, char word[WORD_SIZE])
{
    const struct span text = parser->rest;
    size_t length = 0;
    size_t at = 0;
    for (; at < text.size && (is_identifier_char(text.data[at]) || text.data[at] == ':'); at++)
        if (length < WORD_SIZE - 1)
            word[length++] = text.data[at];
    if (length && span_starts(trim(span_from(text, at)), "("))
        for (bool closed = false; at < text.size && !closed; at++) {
            closed = text.data[at] == ')';
            if (!is_space(text.data[at]) && length < WORD_SIZE - 1)
                word[length++] = text.data[at];
        }
    word[length] = '\0';
    parser->rest = span_from(text, at);
    if (!length)
        return reject(parser, "is not a fundamental type, or a pointer to one");
    return length < WORD_SIZE - 1 || reject(parser, "has a word that is too long");
}

static unsigned qualifier_of(const char *word)
{
    return equal(word, "const")                                 ? CONST
           : equal(word, "volatile")                            ? VOLATILE
           : has_word("restrict __restrict __restrict__", word) ? RESTRICT
                                                                : 0;
}

static bool is_typedef(const char *word)
{
    return matches_any(
        "int[0-9]*_t uint[0-9]*_t u_int*_t *int_least*_t *int_fast*_t *intptr_t *intmax_t "
        "size_t ssize_t ptrdiff_t off_t time_t wint_t float_t double_t "
        "float[0-9]*_t bfloat16_t",
        word + (starts_with(word, "std::") ? strlen("std::") : 0));
}

static bool unknown_word(const struct parser *parser, const char *word)
{
    /* Finding the nearest word is costly, and many callers only want to know. */
    if (!parser->error)
        return false;
    if (is_typedef(word))
        return bad_argument(parser->error,
                            "'%s' is a typedef, which mangles as the type it stands for on each "
                            "target; name that type (zti types lists them)",
                            word);
    const char *candidates[128] = {"const",  "volatile", "signed",   "unsigned",      "_Complex",
                                   "__fp16", "_BitInt",  "__ibm128", "std::nullptr_t"};
    size_t count = 0;
    while (candidates[count])
        count++;
    for (size_t i = 0; type_row_at(i) && count < COUNT_OF(candidates); i++)
        candidates[count++] = type_row_at(i)->spelling;
    const char *nearest = zti_suggest(word, (zti_strings){candidates, count});
    if (equal(word, "_BitInt"))
        return reject(parser, "needs a width, as in _BitInt(24)");
    if (nearest)
        return bad_argument(parser->error, "unknown type '%s'; did you mean '%s'?", word, nearest);
    return bad_argument(parser->error, "unknown type '%s'; zti types lists the fundamental types",
                        word);
}

/* The N of <prefix>N<suffix>, or 0. */
static uint64_t width_in(const char *word, const char *prefix, const char *suffix)
{
    struct span rest = span_from(span_of(word), strlen(prefix));
    uint64_t bits = 0;
    return starts_with(word, prefix) && take_number(&rest, &bits) && span_is(rest, suffix) &&
                   bits <= MOST_BITS
               ? bits
               : 0;
}

/* The interchange formats past the table's: _Float160, _Float192, ... */
static uint64_t wide_float_bits(const char *word)
{
    const uint64_t bits = width_in(word, "_Float", "");
    return bits > 128 && bits % 32 == 0 ? bits : 0;
}

static bool is_vector_type(const char *word)
{
    return matches_any("__SV*_t __rvv_*_t", word) && !strpbrk(word, ":(");
}

static bool names_a_type(const char *word)
{
    return type_row_by_spelling(word) || equal(word, "__float80") || wide_float_bits(word) ||
           starts_with(word, "_BitInt(") || is_vector_type(word);
}

static bool add_word(struct parser *parser, const char *word)
{
    const unsigned qualifier = qualifier_of(word);
    if (qualifier) {
        if (parser->qualifiers[parser->pointers] & qualifier)
            return reject(parser, "repeats a qualifier");
        parser->qualifiers[parser->pointers] |= qualifier;
    } else if (parser->pointers) {
        return reject(parser, "has a word after '*' that is not a qualifier");
    } else if (has_word("signed unsigned __signed__", word)) {
        parser->signs++;
        parser->is_unsigned = equal(word, "unsigned");
    } else if (equal(word, "short")) {
        parser->shorts++;
    } else if (equal(word, "long")) {
        parser->longs++;
    } else if (has_word("_Complex __complex__ complex _Imaginary imaginary", word)) {
        if (parser->domain)
            return reject(parser, "is complex twice");
        parser->domain = strstr(word, "maginary") ? "G" : "C";
    } else if (!names_a_type(word)) {
        return unknown_word(parser, word);
    } else if (parser->base[0]) {
        return reject(parser, "names two types");
    } else {
        copy_text(parser->base, sizeof parser->base, span_of(word));
    }
    return true;
}

static bool parse(struct parser *parser)
{
    while ((parser->rest = trim(parser->rest)).size) {
        char word[WORD_SIZE];
        if (parser->rest.data[0] == '*') {
            if (parser->pointers++ == MOST_POINTERS)
                return reject(parser, "has more than 64 levels of pointer");
            parser->rest = span_from(parser->rest, 1);
        } else if (!next_word(parser, word) ||
                   !add_word(parser, word + (starts_with(word, "::") ? 2 : 0))) {
            return false;
        }
    }
    return !(parser->qualifiers[0] & RESTRICT) || reject(parser, "restricts what is no pointer");
}

/* The types that take signed, unsigned, short or long. NULL if the words do not go together. */
static const char *modified_code(const struct parser *parser)
{
    const char *base = parser->base;
    const bool is_unsigned = parser->is_unsigned;
    if (parser->signs > 1 || parser->shorts > 1 || parser->longs > (parser->shorts ? 0 : 2))
        return nullptr;
    if (!base[0] || equal(base, "int")) {
        static const char *const codes[][2] = {{"s", "t"}, {"i", "j"}, {"l", "m"}, {"x", "y"}};
        return codes[1 + parser->longs - parser->shorts][is_unsigned];
    }
    if (equal(base, "double") && parser->longs == 1 && !parser->signs)
        return parser->target ? parser->target->long_double.code : "e";
    if (parser->shorts || parser->longs)
        return nullptr;
    if (equal(base, "char"))
        return is_unsigned ? "h" : "a";
    return equal(base, "__int128") ? (is_unsigned ? "o" : "n") : nullptr;
}

/* The types of one word. A few mean different things on different targets. */
static const char *plain_code(const struct parser *parser)
{
    const zti_target *target = parser->target;
    const char *base = parser->base;
    if (!base[0])
        return parser->domain ? "d" : nullptr;
    if (equal(base, "__float80"))
        return "e";
    if (target && equal(base, "__float128"))
        return target_float128(target);
    if (target && has_word("__bf16 std::bfloat16_t", base))
        return target_bf16(target);
    const struct type_row *type = type_row_by_spelling(base);
    return type ? type->code : nullptr;
}

/* <builtin-type> */
static bool builtin_type(const struct parser *parser, char code[CODE_SIZE])
{
    const char *base = parser->base;
    const bool resized = parser->shorts || parser->longs;
    const bool modified = resized || parser->signs;
    const char *known = modified ? modified_code(parser) : plain_code(parser);
    if (known) {
        snprintf(code, CODE_SIZE, "%s", known);
    } else if (starts_with(base, "_BitInt(") && !resized && parser->signs <= 1) {
        const unsigned bits = (unsigned)width_in(base, "_BitInt(", ")");
        if (bits < (parser->is_unsigned ? 1 : 2))
            return reject(parser, "needs a width from 2 (1 if unsigned) to 8388608");
        snprintf(code, CODE_SIZE, "D%c%u_", parser->is_unsigned ? 'U' : 'B', bits);
    } else if (!modified && wide_float_bits(base)) {
        snprintf(code, CODE_SIZE, "DF%u_", (unsigned)wide_float_bits(base));
    } else if (!modified && is_vector_type(base)) {
        snprintf(code, CODE_SIZE, "u%zu%s", strlen(base), base);
    } else {
        return reject(parser,
                      modified ? "has specifiers that do not go together" : "names no type");
    }
    return !parser->domain || !has_word("v b Dn", code) || reject(parser, "cannot be complex");
}

/* <CV-qualifiers> */
static char *cv_qualifiers(char *name, unsigned qualifiers)
{
    for (unsigned i = 0; i < 3; i++)
        if (qualifiers >> i & 1)
            *name++ = "rVK"[i];
    return name;
}

bool mangle_type(const zti_target *target, struct span spelling, bool unqualified,
                 char name[NAME_SIZE], zti_error *error)
{
    struct parser parser = {.target = target, .whole = spelling, .rest = spelling, .error = error};
    char code[CODE_SIZE];
    if (!parse(&parser) || !builtin_type(&parser, code))
        return false;
    if (unqualified)
        parser.qualifiers[parser.pointers] = 0;
    for (unsigned level = parser.pointers; level > 0; level--) {
        name = cv_qualifiers(name, parser.qualifiers[level]);
        *name++ = 'P';
    }
    name = cv_qualifiers(name, parser.qualifiers[0]);
    stpcpy(stpcpy(name, parser.domain ? parser.domain : ""), code);
    return true;
}

bool code_of_type(const zti_target *target, struct span text, char code[CODE_SIZE],
                  zti_error *error)
{
    char name[NAME_SIZE];
    const struct span bare =
        span_from(text, span_starts(text, INFO_PREFIX) ? strlen(INFO_PREFIX) : 0);
    const bool is_mangled = copy_text(name, sizeof name, bare) && fundamental_code(name, nullptr);
    if (!is_mangled && !mangle_type(target, text, true, name, error))
        return false;
    const char *found = fundamental_code(name, nullptr);
    if (!found)
        return bad_argument(error,
                            "'%.*s' is not X, X* or X const*; compilers emit the type_info "
                            "of such a pointer themselves",
                            (int)text.size, text.data);
    return copy_text(code, CODE_SIZE, span_of(found));
}

char *zti_mangle(const zti_target *target, const char *spelling, unsigned flags, zti_error *error)
{
    const bool as_symbol = flags & ZTI_MANGLE_SYMBOL;
    char symbol[sizeof INFO_PREFIX + NAME_SIZE] = INFO_PREFIX;
    char *name = symbol + strlen(symbol);
    if (!mangle_type(target, span_of(spelling), as_symbol, name, error))
        return nullptr;
    char *result = strdup(as_symbol ? symbol : name);
    if (!result)
        (void)no_memory(error);
    return result;
}

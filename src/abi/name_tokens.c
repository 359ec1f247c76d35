#include "abi/name_tokens.h"

void add_substitution(struct scanner *scanner, size_t from)
{
    if (scanner->substitution_count == MOST_SUBSTITUTIONS)
        give_up(scanner, NAME_TOO_COSTLY);
    else
        scanner->substitutions[scanner->substitution_count++] =
            (uint32_t)(position(scanner) - from);
}

void take_index(struct scanner *scanner)
{
    skip_any(scanner, "n0123456789");
    expect(scanner, "_");
}

void take_source_name(struct scanner *scanner)
{
    struct span rest = {scanner->at, (size_t)(scanner->end - scanner->at)};
    uint64_t length = 0;
    if (!take_number(&rest, &length) || !length || length > rest.size) {
        give_up(scanner, NAME_MALFORMED);
        return;
    }
    const struct span word = span_upto(rest, length);
    /* Clang numbers the lambdas and unnamed classes that have no linkage, and GCC the classes. */
    if (span_starts(word, "$_") && word.size > 2 && is_digit(word.data[2]))
        scanner->facts->traits |= ZTI_PRIVATE | ZTI_LAMBDA;
    if (span_starts(word, "._") || span_starts(word, "_GLOBAL__N"))
        scanner->facts->traits |= ZTI_PRIVATE;
    if (scanner->depth == 1 && scanner->facts->scope_count < MOST_SCOPES)
        scanner->facts->scopes[scanner->facts->scope_count++] = word;
    scanner->at = word.data + word.size;
}

bool take_abi_tags(struct scanner *scanner)
{
    const char *start = scanner->at;
    while (consume(scanner, "B"))
        take_source_name(scanner);
    return scanner->at != start;
}

void take_discriminator(struct scanner *scanner)
{
    if (consume(scanner, "__"))
        take_index(scanner);
    else if (consume(scanner, "_"))
        skip_any(scanner, "0123456789");
}

void take_substitution(struct scanner *scanner)
{
    const size_t from = position(scanner);
    if (is_one_of(*scanner->at, "tabsiod")) {
        scanner->at++;
        if (take_abi_tags(scanner))
            add_substitution(scanner, from);
        return;
    }
    const bool is_first = *scanner->at == '_';
    size_t number = 0;
    for (char c;
         (is_digit(c = *scanner->at) || (c >= 'A' && c <= 'Z')) && number < MOST_SUBSTITUTIONS;
         scanner->at++)
        number = number * 36 + (size_t)(is_digit(c) ? c - '0' : c - 'A' + 10);
    number += !is_first;
    if (!consume(scanner, "_") || number >= scanner->substitution_count)
        give_up(scanner, NAME_MALFORMED);
    else if ((scanner->expansion += scanner->substitutions[number]) > MOST_EXPANSION)
        give_up(scanner, NAME_TOO_COSTLY);
}

void take_call_offset(struct scanner *scanner)
{
    if (consume(scanner, "v"))
        take_index(scanner);
    else
        expect(scanner, "h");
    take_index(scanner);
}

bool take_parameter(struct scanner *scanner)
{
    if (consume(scanner, "fpT"))
        return true;
    if (!consume(scanner, "T") && !consume(scanner, "fp") &&
        !(starts_with(scanner->at, "fL") && is_digit(scanner->at[2])))
        return false;
    skip_any(scanner, "fLprVK0123456789");
    expect(scanner, "_");
    return true;
}

/*
 * What follows each operator: e an expression, t a type, o an operator, l expressions up to an E,
 * a template arguments up to an E. Any other operator is binary.
 */
static const struct {
    const char *codes, *operands;
} operators[] = {
    {"ad aw az co da de dl gs mm ng nt nx pp ps sZ sp sz te tw", "e"},
    {"at st ti", "t"},
    {"cc dc rc sc", "te"},
    {"cl il", "l"},
    {"dX qu", "eee"},
    {"fl fr", "oe"},
    {"fL fR", "oee"},
    {"sP", "a"},
    {"tl", "tl"},
    {"tr", ""},
};

const char *take_operator(struct scanner *scanner)
{
    if (scanner->at[0] < 'a' || !scanner->at[1]) {
        give_up(scanner, NAME_MALFORMED);
        return "";
    }
    const char code[] = {scanner->at[0], scanner->at[1], '\0'};
    scanner->at += 2;
    consume(scanner, "_"); /* ++x, and not x++ */
    for (size_t i = 0; i < sizeof operators / sizeof *operators; i++)
        if (strstr(operators[i].codes, code))
            return operators[i].operands;
    return "ee";
}

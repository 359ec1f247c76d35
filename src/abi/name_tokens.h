/*
 * The place in a mangled name, and the productions that hold no others.
 *
 * Each function moves `at` past what it reads. A failure sticks, and moves `at` to the end, which
 * stops every loop.
 */
#ifndef ZTI_ABI_NAME_TOKENS_H
#define ZTI_ABI_NAME_TOKENS_H

#include "abi/name_scan.h"
#include "base/str.h"

enum { MOST_SUBSTITUTIONS = 4096, MOST_EXPANSION = 1 << 19 };

struct scanner {
    const char *at;
    const char *start, *end;
    struct name_facts *facts;
    size_t expansion; /* the bytes that substitutions have stood for so far */
    unsigned depth;
    bool in_conversion;  /* template arguments here are the operator's, not its type's */
    bool has_old_scopes; /* A::x is sr1A1x, as GCC writes it, and not sr1AE1x */
    size_t substitution_count;
    uint32_t substitutions[MOST_SUBSTITUTIONS]; /* their lengths, written out */
};

void add_substitution(struct scanner *scanner, size_t from);

/* [n] [<number>] _ */
void take_index(struct scanner *scanner);

void take_source_name(struct scanner *scanner);
bool take_abi_tags(struct scanner *scanner);
void take_discriminator(struct scanner *scanner);

/* After the S. */
void take_substitution(struct scanner *scanner);

void take_call_offset(struct scanner *scanner);

/* False if none is next. */
bool take_parameter(struct scanner *scanner);

/* Takes the code of an operator, and gives its operands. */
const char *take_operator(struct scanner *scanner);

static inline void give_up(struct scanner *scanner, enum name_status why)
{
    if (scanner->facts->status == NAME_OK)
        scanner->facts->status = why;
    scanner->at = scanner->end;
}

/* How far the scan is, in the name written out. */
static inline size_t position(const struct scanner *scanner)
{
    return (size_t)(scanner->at - scanner->start) + scanner->expansion;
}

static inline bool consume(struct scanner *scanner, const char *text)
{
    size_t length = 0;
    for (; text[length]; length++)
        if (scanner->at[length] != text[length])
            return false;
    scanner->at += length;
    return true;
}

static inline void expect(struct scanner *scanner, const char *text)
{
    if (!consume(scanner, text))
        give_up(scanner, NAME_MALFORMED);
}

static inline bool is_one_of(char c, const char *letters)
{
    for (; *letters; letters++)
        if (*letters == c)
            return true;
    return false;
}

static inline void skip_any(struct scanner *scanner, const char *letters)
{
    while (is_one_of(*scanner->at, letters))
        scanner->at++;
}

/* Guards a production that may contain itself. If true, the caller undoes `depth` afterwards. */
static inline bool descend(struct scanner *scanner)
{
    enum { MOST_DEPTH = 1024 }; /* libiberty prints nothing deeper */
    if (scanner->depth == MOST_DEPTH)
        give_up(scanner, NAME_TOO_COSTLY);
    else if (!*scanner->at)
        give_up(scanner, NAME_MALFORMED);
    else
        scanner->depth++;
    return *scanner->at;
}

#endif

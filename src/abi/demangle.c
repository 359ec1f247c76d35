/*
 * libiberty does the demangling. Substitutions let a short name stand for an enormous one, so
 * this file keeps it from names that it cannot afford. It also makes up for _BitInt.
 */
#include "abi/name_scan.h"
#include "abi/spell.h"
#include "base/str.h"
#include "base/vec.h"

#include <demangle.h>
#include <setjmp.h>
#include <stdlib.h>

enum {
    LONGEST_NAME = 16 << 10, /* libiberty takes about 200 bytes of stack for each byte of name */
    LONGEST_RESULT = 1 << 20,
    MOST_GROWTH = 256, /* or a file's names, once spelled, could take thousands of times its size */
    MOST_SCOPE_COPIES = 1 << 15, /* it keeps templates times references on the stack */
    MOST_CONVERSIONS = 8,        /* each nested conversion operator doubles the time to parse */
    FEW_SUBSTITUTIONS = 8,       /* each at most doubles the cost, so these need no counting */
    SHORT_NAME = 512,
    USUAL_RESULT = 256,
};

enum { BASE_OPTIONS = DMGL_PARAMS | DMGL_ANSI | DMGL_TYPES | DMGL_NO_RECURSE_LIMIT };

/* Counts the pairs of one of `firsts` and then `second`, in identifiers too. */
static size_t count_pairs(const char *name, const char *firsts, char second)
{
    size_t count = 0;
    for (const char *c = name; (c = strchr(c, second)); c++)
        count += c > name && strchr(firsts, c[-1]);
    return count;
}

static bool fits_on_stack(const char *name)
{
    const size_t references = count_pairs(name, "RO", 'T') + count_pairs(name, "RO", 'S');
    size_t templates = 0;
    for (const char *c = name; references && (c = strchr(c, 'I')); c++)
        templates++;
    return templates * references <= MOST_SCOPE_COPIES;
}

/* The search for a parameter pack is the one part of printing that takes time and prints nothing.
 */
static bool may_seek_pack(const char *name)
{
    return count_pairs(name, "Ds", 'p') || strstr(name, "sZ") || strstr(name, "sP");
}

static bool is_upper(char c)
{
    return c >= 'A' && c <= 'Z';
}

static bool has_few_conversions(const char *name)
{
    size_t count = 0;
    for (const char *c = name; (c = strchr(c, 'v')); c++)
        count += c > name && c[-1] == 'c' && is_upper(c[1]);
    return count <= MOST_CONVERSIONS;
}

static bool has_few_substitutions(const char *name)
{
    /* S_, T0_ and their kin all end so. */
    size_t count = 0;
    for (const char *c = name; (c = strchr(c, '_')); c++)
        count += c > name && (is_upper(c[-1]) || is_digit(c[-1]));
    return count <= FEW_SUBSTITUTIONS;
}

static enum name_status check_cost(const char *name)
{
    const size_t length = strnlen(name, LONGEST_NAME + 1);
    if (length > LONGEST_NAME || !has_few_conversions(name))
        return NAME_TOO_COSTLY;
    if (length <= SHORT_NAME && has_few_substitutions(name))
        return NAME_OK;
    struct name_facts facts;
    scan_name(name, &facts);
    if (facts.status == NAME_TOO_COSTLY || (length > SHORT_NAME && !fits_on_stack(name)))
        return NAME_TOO_COSTLY;
    /* libiberty may know more of the grammar, and gets its turn where the limit on output holds. */
    return facts.status == NAME_MALFORMED && may_seek_pack(name) ? NAME_MALFORMED : NAME_OK;
}

struct sink {
    struct buffer *out;
    size_t limit;
    jmp_buf too_long;
};

static void collect(const char *text, size_t length, void *opaque)
{
    struct sink *sink = opaque;
    buffer_add(sink->out, text, length);
    /* This call of libiberty's has all its memory on the stack, so leaving is safe. */
    if (sink->out->count > sink->limit || sink->out->failed)
        longjmp(sink->too_long, 1);
}

static enum name_status print(struct buffer *out, const char *name, int options)
{
    struct sink sink;
    const size_t longest = MOST_GROWTH * strlen(name);
    sink.out = out;
    sink.limit = out->count + (longest < LONGEST_RESULT ? longest : LONGEST_RESULT);
    if (setjmp(sink.too_long))
        return NAME_TOO_COSTLY;
    return cplus_demangle_v3_callback(name, options, collect, &sink) ? NAME_OK : NAME_MALFORMED;
}

static enum name_status run_libiberty(struct buffer *out, const char *name, int options)
{
    const enum name_status status = check_cost(name);
    return status == NAME_OK ? print(out, name, options) : status;
}

/*
 * libiberty lacks _BitInt, so each DB<n>_ and DU<n>_ becomes a vendor type of that spelling. Both
 * can be substituted, so the numbering holds.
 */
static char *disguise_bit_ints(const char *name, const struct name_facts *facts)
{
    struct buffer out = {};
    for (size_t i = 0; i < facts->bit_int_count; i++) {
        const char *code = facts->bit_ints[i];
        const char *sign = code[1] == 'U' ? "unsigned " : "";
        const size_t digits = strcspn(code, "_") - strlen("DB");
        buffer_add(&out, name, (size_t)(code - name));
        buffer_format(&out, "u%zu%s_BitInt(%.*s)", strlen(sign) + strlen("_BitInt()") + digits,
                      sign, (int)digits, code + strlen("DB"));
        name = code + digits + strlen("DB_");
    }
    buffer_add_text(&out, name);
    return buffer_finish(&out, nullptr);
}

static enum name_status demangle_into(struct buffer *out, const char *name, int options)
{
    const size_t start = out->count;
    enum name_status status = run_libiberty(out, name, options);
    if (status != NAME_MALFORMED)
        return status;
    struct name_facts facts;
    scan_name(name, &facts);
    /* libiberty also fails on a sound name, if it has over a thousand arguments in a row. */
    if (facts.status != NAME_OK || !facts.bit_int_count)
        return facts.status == NAME_OK && strlen(name) > SHORT_NAME ? NAME_TOO_COSTLY : status;
    char *disguised = disguise_bit_ints(name, &facts);
    out->count = start;
    out->failed |= !disguised;
    status = disguised ? run_libiberty(out, disguised, options) : status;
    free(disguised);
    return status;
}

static char *demangle(const char *name, const char *version, unsigned flags, zti_error *error)
{
    /* Mach-O puts one more underscore before every symbol. */
    const char *symbol = name + (starts_with(name, "__Z") ? 1 : 0);
    const bool is_info = starts_with(symbol, "_ZTI");
    const bool is_rtti = is_info || starts_with(symbol, "_ZTS");
    const char *type = is_rtti ? symbol + strlen("_ZTI") : symbol;
    type += type[0] == '*'; /* GCC's mark on the name of a local type */
    struct buffer out = {};
    out.failed = !VEC_RESERVE(&out, USUAL_RESULT);
    if (is_rtti && !(flags & ZTI_DEMANGLE_TYPE))
        buffer_add_text(&out, is_info ? "typeinfo for " : "typeinfo name for ");
    const int options = BASE_OPTIONS | (flags & ZTI_DEMANGLE_VERBOSE ? DMGL_VERBOSE : 0);
    const enum name_status status =
        spell_fundamental(&out, nullptr, type) ? NAME_OK : demangle_into(&out, type, options);
    if (status == NAME_MALFORMED && !out.failed) {
        free(out.items);
        (void)bad_argument(error, "'%.200s' is not a mangled name", name);
        return nullptr;
    }
    if (status == NAME_TOO_COSTLY) {
        out.count = 0;
        buffer_add_text(&out, name);
    }
    buffer_add_text(&out, version);
    return buffer_finish(&out, error);
}

char *zti_demangle(const char *name, unsigned flags, zti_error *error)
{
    const char *version = name + strcspn(name, "@");
    if (!*version)
        return demangle(name, "", flags, error);
    struct buffer bare = {};
    buffer_add(&bare, name, (size_t)(version - name));
    char *copy = buffer_finish(&bare, error);
    char *result = copy ? demangle(copy, version, flags, error) : nullptr;
    free(copy);
    return result;
}

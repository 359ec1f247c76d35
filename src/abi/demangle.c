/*
 * libiberty does the demangling. Substitutions let a short name stand for an enormous one, so
 * this file first decides whether a name is affordable, and then makes up for _BitInt.
 */
#include "abi/name_tree.h"
#include "abi/spell.h"
#include "base/str.h"
#include "base/vec.h"

#include <setjmp.h>
#include <stdlib.h>

enum {
    LONGEST_NAME = 16 << 10, /* libiberty takes about 200 bytes of stack for each byte of name */
    LONGEST_RESULT = 1 << 20,
    MOST_NODES = 1 << 17,
    MOST_DEPTH = 1024,           /* libiberty prints nothing deeper */
    MOST_SCOPE_COPIES = 1 << 15, /* it keeps templates times references on the stack */
    MOST_CONVERSIONS = 8,        /* each nested conversion operator doubles the time to parse */
    FEW_SUBSTITUTIONS = 8,       /* each at most doubles the cost, so these need no counting */
    SHORT_NAME = 512,
    USUAL_RESULT = 256,
};

enum { BASE_OPTIONS = DMGL_PARAMS | DMGL_ANSI | DMGL_TYPES | DMGL_NO_RECURSE_LIMIT };

enum outcome { DEMANGLED, MALFORMED, TOO_COSTLY, NO_MEMORY };

struct cost {
    size_t nodes, templates, references;
};

static void children_of(const node *parent, const node *children[2])
{
    switch (parent->type) {
    case DEMANGLE_COMPONENT_NAME:
    case DEMANGLE_COMPONENT_TEMPLATE_PARAM:
    case DEMANGLE_COMPONENT_FUNCTION_PARAM:
    case DEMANGLE_COMPONENT_SUB_STD:
    case DEMANGLE_COMPONENT_BUILTIN_TYPE:
#ifdef ZTI_HAVE_EXTENDED_BUILTIN_TYPE
    case DEMANGLE_COMPONENT_EXTENDED_BUILTIN_TYPE:
#endif
    case DEMANGLE_COMPONENT_OPERATOR:
    case DEMANGLE_COMPONENT_CHARACTER:
    case DEMANGLE_COMPONENT_NUMBER:
    case DEMANGLE_COMPONENT_UNNAMED_TYPE:
    case DEMANGLE_COMPONENT_FIXED_TYPE:
        break;
    case DEMANGLE_COMPONENT_CTOR:
        children[0] = parent->u.s_ctor.name;
        break;
    case DEMANGLE_COMPONENT_DTOR:
        children[0] = parent->u.s_dtor.name;
        break;
    case DEMANGLE_COMPONENT_EXTENDED_OPERATOR:
        children[0] = parent->u.s_extended_operator.name;
        break;
    case DEMANGLE_COMPONENT_LAMBDA:
    case DEMANGLE_COMPONENT_DEFAULT_ARG:
        children[0] = parent->u.s_unary_num.sub;
        break;
    default:
        children[0] = parent->u.s_binary.left;
        children[1] = parent->u.s_binary.right;
    }
}

/* Walks shared nodes once for each use, as printing will, but stops at the budget. */
static bool within_budget(const node *tree, unsigned depth, struct cost *cost)
{
    if (!tree)
        return true;
    cost->templates += tree->type == DEMANGLE_COMPONENT_TEMPLATE;
    const node *children[2] = {NULL, NULL};
    children_of(tree, children);
    cost->references += (tree->type == DEMANGLE_COMPONENT_REFERENCE ||
                         tree->type == DEMANGLE_COMPONENT_RVALUE_REFERENCE) &&
                        children[0] && children[0]->type == DEMANGLE_COMPONENT_TEMPLATE_PARAM;
    return ++cost->nodes <= MOST_NODES && depth <= MOST_DEPTH &&
           within_budget(children[0], depth + 1, cost) &&
           within_budget(children[1], depth + 1, cost);
}

static bool is_upper(char c)
{
    return c >= 'A' && c <= 'Z';
}

static bool is_cheap_to_parse(const char *name)
{
    if (strnlen(name, LONGEST_NAME + 1) > LONGEST_NAME)
        return false;
    size_t conversions = 0;
    for (const char *c = name; (c = strchr(c, 'v')); c++)
        conversions += c > name && c[-1] == 'c' && is_upper(c[1]);
    return conversions <= MOST_CONVERSIONS;
}

static bool is_cheap_to_print(const char *name, const node *root)
{
    /* S_, T0_ and their kin all end so. */
    size_t substitutions = 0;
    for (const char *c = name; (c = strchr(c, '_')); c++)
        substitutions += c > name && (is_upper(c[-1]) || is_digit(c[-1]));
    if (substitutions <= FEW_SUBSTITUTIONS && strlen(name) <= SHORT_NAME)
        return true;
    struct cost cost = {0};
    return within_budget(root, 0, &cost) &&
           (uint64_t)cost.templates * cost.references <= MOST_SCOPE_COPIES;
}

struct sink {
    struct buffer *out;
    jmp_buf too_long;
};

static void collect(const char *text, size_t length, void *opaque)
{
    struct sink *sink = opaque;
    buffer_add(sink->out, text, length);
    /* Template parameters expand as they print. The printer owns no memory, so leaving is safe. */
    if (sink->out->count > LONGEST_RESULT || sink->out->failed)
        longjmp(sink->too_long, 1);
}

static enum outcome print_tree(struct buffer *out, node *root, int options)
{
    struct sink sink = {.out = out};
    if (setjmp(sink.too_long))
        return TOO_COSTLY;
    return cplus_demangle_print_callback(options, root, collect, &sink) ? DEMANGLED : MALFORMED;
}

static enum outcome run_libiberty(struct buffer *out, const char *name, int options)
{
    struct name_tree tree;
    if (!is_cheap_to_parse(name))
        return TOO_COSTLY;
    if (!name_tree_parse(&tree, name, options))
        return NO_MEMORY;
    enum outcome outcome = MALFORMED;
    if (tree.root)
        outcome =
            is_cheap_to_print(name, tree.root) ? print_tree(out, tree.root, options) : TOO_COSTLY;
    free(tree.allocated);
    return outcome;
}

/*
 * libiberty lacks _BitInt, so each DB<n>_ and DU<n>_ becomes a vendor type of that spelling. Both
 * can be substituted, so the numbering holds.
 */
static char *disguise_bit_ints(const char *name)
{
    struct buffer out = {0};
    for (struct span rest = span_of(name); rest.size;) {
        struct span after = span_from(rest, 2);
        uint64_t number = 0;
        if ((span_starts(rest, "DB") || span_starts(rest, "DU")) && take_number(&after, &number) &&
            span_starts(after, "_")) {
            const char *sign = rest.data[1] == 'U' ? "unsigned " : "";
            const int digits = (int)(after.data - rest.data) - 2;
            buffer_format(&out, "u%zu%s_BitInt(%.*s)",
                          strlen(sign) + strlen("_BitInt()") + (size_t)digits, sign, digits,
                          rest.data + 2);
            rest = span_from(after, 1);
        } else {
            buffer_add(&out, rest.data, 1);
            rest = span_from(rest, 1);
        }
    }
    return buffer_finish(&out, NULL);
}

static enum outcome demangle_into(struct buffer *out, const char *name, int options)
{
    const size_t start = out->count;
    enum outcome outcome = run_libiberty(out, name, options);
    if (outcome == MALFORMED && (strstr(name, "DB") || strstr(name, "DU"))) {
        char *disguised = disguise_bit_ints(name);
        out->count = start;
        out->failed |= !disguised;
        outcome = disguised ? run_libiberty(out, disguised, options) : outcome;
        free(disguised);
    }
    return outcome;
}

static char *demangle(const char *name, const char *version, unsigned flags, zti_error *error)
{
    /* Mach-O puts one more underscore before every symbol. */
    const char *symbol = name + (starts_with(name, "__Z") ? 1 : 0);
    const bool is_info = starts_with(symbol, "_ZTI");
    const bool is_rtti = is_info || starts_with(symbol, "_ZTS");
    const char *type = is_rtti ? symbol + strlen("_ZTI") : symbol;
    type += type[0] == '*'; /* GCC's mark on the name of a local type */
    struct buffer out = {0};
    out.failed = !VEC_RESERVE(&out, USUAL_RESULT);
    if (is_rtti && !(flags & ZTI_DEMANGLE_TYPE))
        buffer_add_text(&out, is_info ? "typeinfo for " : "typeinfo name for ");
    const int options = BASE_OPTIONS | (flags & ZTI_DEMANGLE_VERBOSE ? DMGL_VERBOSE : 0);
    const enum outcome outcome =
        spell_fundamental(&out, NULL, type) ? DEMANGLED : demangle_into(&out, type, options);
    out.failed |= outcome == NO_MEMORY;
    if (outcome == MALFORMED && !out.failed) {
        free(out.items);
        (void)bad_argument(error, "'%.200s' is not a mangled name", name);
        return NULL;
    }
    if (outcome == TOO_COSTLY) {
        out.count = 0;
        buffer_add_text(&out, name);
    }
    buffer_add_text(&out, version);
    return buffer_finish(&out, error);
}

char *zti_demangle(const char *name, unsigned flags, zti_error *error)
{
    const char *version = strchrnul(name, '@');
    if (!*version)
        return demangle(name, "", flags, error);
    struct buffer bare = {0};
    buffer_add(&bare, name, (size_t)(version - name));
    char *copy = buffer_finish(&bare, error);
    char *result = copy ? demangle(copy, version, flags, error) : NULL;
    free(copy);
    return result;
}

/*
 * The grammar of Itanium C++ ABI 5.1, with a function for each production. It builds no tree and
 * spells nothing: libiberty does that, but its printer shows neither linkage nor cost, and its tree
 * is not to be had from cp-demangle.o. Substitutions are numbered as libiberty numbers them.
 */
#include "abi/name_scan.h"

#include "abi/name_tokens.h"

static void encoding(struct scanner *scanner);
static bool name(struct scanner *scanner); /* false for a bare substitution */
static void template_arg(struct scanner *scanner);
static void template_args(struct scanner *scanner); /* if there are any */
static void type(struct scanner *scanner);
static void expression(struct scanner *scanner);

/* Names, and the symbols made from them. */

/* Repeats a production up to and past an E. */
static void list_of(struct scanner *scanner, void (*production)(struct scanner *))
{
    while (*scanner->at && *scanner->at != 'E')
        production(scanner);
    expect(scanner, "E");
}

static void operator_name(struct scanner *scanner)
{
    consume(scanner, "on");
    if (consume(scanner, "cv")) {
        const bool was_in_conversion = scanner->in_conversion;
        scanner->in_conversion = true;
        type(scanner);
        scanner->in_conversion = was_in_conversion;
    } else if (scanner->at[0] >= 'a' && scanner->at[1]) {
        const bool has_name = scanner->at[0] == 'v' || starts_with(scanner->at, "li");
        scanner->at += 2;
        if (has_name)
            take_source_name(scanner);
    } else {
        give_up(scanner, NAME_MALFORMED);
    }
}

/* A lambda's parameters, and a parameter's declaration before its argument. False for a type. */
static bool template_param_decl(struct scanner *scanner)
{
    if (consume(scanner, "Tn") || consume(scanner, "Tk"))
        type(scanner);
    else if (consume(scanner, "Tt"))
        list_of(scanner, template_arg);
    else if (consume(scanner, "Q"))
        expression(scanner);
    else
        return consume(scanner, "Ty") || consume(scanner, "Tp");
    return true;
}

static void unqualified_name(struct scanner *scanner)
{
    const size_t from = position(scanner);
    scanner->facts->destructor = '\0';
    while (consume(scanner, "WP") || consume(scanner, "W")) {
        take_source_name(scanner);
        add_substitution(scanner, from);
    }
    if (is_digit(*scanner->at)) {
        take_source_name(scanner);
    } else if (consume(scanner, "L")) {
        take_source_name(scanner);
        take_discriminator(scanner);
        scanner->facts->traits |= ZTI_PRIVATE;
    } else if (consume(scanner, "Ul")) {
        scanner->facts->traits |= ZTI_LAMBDA;
        list_of(scanner, template_arg);
        take_index(scanner);
    } else if (consume(scanner, "Ut")) {
        take_index(scanner);
        add_substitution(scanner, from);
    } else if (consume(scanner, "DC")) {
        list_of(scanner, take_source_name);
    } else if (consume(scanner, "CI1") || consume(scanner, "CI2")) {
        type(scanner);
    } else if (is_one_of(*scanner->at, "CD") && is_digit(scanner->at[1])) {
        if (*scanner->at == 'D')
            scanner->facts->destructor = scanner->at[1];
        scanner->at += 2;
    } else {
        operator_name(scanner);
    }
    take_abi_tags(scanner);
}

/* After the N. */
static void nested_name(struct scanner *scanner)
{
    skip_any(scanner, "rVKROH");
    const size_t from = position(scanner);
    while (*scanner->at && *scanner->at != 'E') {
        if (consume(scanner, "M"))
            continue;
        if (consume(scanner, "S")) {
            take_substitution(scanner);
            continue;
        }
        if (*scanner->at == 'I')
            template_args(scanner);
        else if (consume(scanner, "T"))
            take_index(scanner);
        else if (*scanner->at == 'D' && is_one_of(scanner->at[1], "Tt"))
            type(scanner);
        else
            unqualified_name(scanner);
        if (*scanner->at != 'E')
            add_substitution(scanner, from);
    }
    expect(scanner, "E");
}

/* After the Z. */
static void local_name(struct scanner *scanner)
{
    if (!descend(scanner))
        return;
    scanner->facts->has_local = true;
    if (starts_with(scanner->at, "4mainE"))
        scanner->facts->traits |= ZTI_PRIVATE;
    encoding(scanner);
    expect(scanner, "E");
    if (consume(scanner, "d"))
        take_index(scanner);
    if (!consume(scanner, "s"))
        name(scanner);
    take_discriminator(scanner);
    scanner->depth--;
}

static bool name(struct scanner *scanner)
{
    const size_t from = position(scanner);
    if (consume(scanner, "N")) {
        nested_name(scanner);
    } else if (consume(scanner, "Z")) {
        local_name(scanner);
    } else if (!consume(scanner, "St") && consume(scanner, "S")) {
        take_substitution(scanner);
        if (*scanner->at != 'I')
            return false;
        template_args(scanner);
    } else {
        unqualified_name(scanner);
        if (*scanner->at == 'I')
            add_substitution(scanner, from);
        template_args(scanner);
    }
    return true;
}

/* Leaves `at` where a thunk's function or a variable's name follows, and is true then. */
static bool special_name(struct scanner *scanner)
{
    if (consume(scanner, "TC")) {
        type(scanner);
        take_index(scanner);
        type(scanner);
        return false;
    }
    if (*scanner->at == 'T' && is_one_of(scanner->at[1], "VTISA")) {
        scanner->at += 2;
        template_arg(scanner);
        return false;
    }
    if (consume(scanner, "Tc")) {
        take_call_offset(scanner);
        take_call_offset(scanner);
    } else if (!consume(scanner, "TH") && !consume(scanner, "TW") && consume(scanner, "T")) {
        take_call_offset(scanner);
    } else if (consume(scanner, "GT") || consume(scanner, "G")) {
        scanner->at += *scanner->at != '\0';
    }
    return true;
}

static void encoding(struct scanner *scanner)
{
    if (!special_name(scanner))
        return;
    name(scanner);
    while (*scanner->at && !is_one_of(*scanner->at, "E."))
        if (!template_param_decl(scanner))
            type(scanner);
}

static void template_arg(struct scanner *scanner)
{
    if (!descend(scanner))
        return;
    if (consume(scanner, "X")) {
        expression(scanner);
        expect(scanner, "E");
    } else if (*scanner->at == 'L') {
        expression(scanner);
    } else if (consume(scanner, "J") || consume(scanner, "I")) {
        list_of(scanner, template_arg);
    } else if (!template_param_decl(scanner)) {
        type(scanner);
    }
    scanner->depth--;
}

static void template_args(struct scanner *scanner)
{
    if (consume(scanner, "I"))
        list_of(scanner, template_arg);
}

/* Types. */

/* After the F. */
static void function_type(struct scanner *scanner)
{
    consume(scanner, "Y");
    while (*scanner->at && *scanner->at != 'E')
        if (is_one_of(*scanner->at, "RO") && scanner->at[1] == 'E')
            scanner->at++;
        else
            type(scanner);
    expect(scanner, "E");
}

/* False if there are none. */
static bool qualifiers(struct scanner *scanner)
{
    const char *start = scanner->at;
    for (;;) {
        skip_any(scanner, "rVK");
        if (consume(scanner, "DO"))
            list_of(scanner, expression);
        else if (consume(scanner, "Dw"))
            list_of(scanner, type);
        else if (!consume(scanner, "Do") && !consume(scanner, "Dx"))
            return scanner->at != start;
    }
}

/* Of an array, a vector or a _BitInt. */
static void dimension(struct scanner *scanner)
{
    if (!is_digit(*scanner->at) && *scanner->at != '_')
        expression(scanner);
    take_index(scanner);
}

/* After the D. False for a builtin type, which is not numbered. */
static bool extended_type(struct scanner *scanner)
{
    struct name_facts *facts = scanner->facts;
    if (consume(scanner, "p")) {
        type(scanner);
    } else if (consume(scanner, "t") || consume(scanner, "T")) {
        list_of(scanner, expression);
    } else if (consume(scanner, "v_") || consume(scanner, "v")) {
        dimension(scanner);
        type(scanner);
    } else if (consume(scanner, "B") || consume(scanner, "U")) {
        if (is_digit(*scanner->at) && facts->bit_int_count < MOST_BIT_INTS)
            facts->bit_ints[facts->bit_int_count++] = scanner->at - strlen("DB");
        dimension(scanner);
    } else {
        if (consume(scanner, "F"))
            skip_any(scanner, "0123456789");
        if (is_one_of(*scanner->at, "acdefhinsu_xb"))
            scanner->at++;
        else
            give_up(scanner, NAME_MALFORMED);
        return false;
    }
    return true;
}

/* False if it is not to be numbered. */
static bool compound_type(struct scanner *scanner)
{
    const size_t from = position(scanner);
    if (qualifiers(scanner)) {
        /* A function's qualifiers are part of it. */
        (consume(scanner, "F") ? function_type : type)(scanner);
    } else if (is_one_of(*scanner->at, "PROCG")) {
        scanner->at++;
        type(scanner);
    } else if (consume(scanner, "F")) {
        function_type(scanner);
    } else if (consume(scanner, "A")) {
        dimension(scanner);
        type(scanner);
    } else if (consume(scanner, "M")) {
        type(scanner);
        type(scanner);
    } else if (consume(scanner, "T")) {
        take_index(scanner);
        if (*scanner->at == 'I' && !scanner->in_conversion) {
            add_substitution(scanner, from);
            template_args(scanner);
        }
    } else if (*scanner->at == 'u' || (*scanner->at == 'U' && is_digit(scanner->at[1]))) {
        const bool is_qualifier = *scanner->at++ == 'U';
        take_source_name(scanner);
        template_args(scanner);
        if (is_qualifier)
            type(scanner);
    } else {
        return consume(scanner, "D") ? extended_type(scanner) : name(scanner);
    }
    return true;
}

static void type(struct scanner *scanner)
{
    const char first = *scanner->at;
    const size_t from = position(scanner);
    if (first >= 'a' && first <= 'z' && !is_one_of(first, "kpqru")) {
        scanner->at++;
    } else if (descend(scanner)) {
        if (compound_type(scanner))
            add_substitution(scanner, from);
        scanner->depth--;
    }
}

/* Expressions, of which only the extent matters. */

static void operation(struct scanner *scanner)
{
    for (const char *operand = take_operator(scanner); *operand; operand++) {
        if (*operand == 'e')
            expression(scanner);
        else if (*operand == 't')
            type(scanner);
        else if (*operand == 'o')
            take_operator(scanner);
        else
            list_of(scanner, *operand == 'l' ? expression : template_arg);
    }
}

/* After the L. */
static void literal(struct scanner *scanner)
{
    if (consume(scanner, "_Z") || consume(scanner, "Z")) {
        encoding(scanner);
    } else {
        type(scanner);
        scanner->at += strcspn(scanner->at, "E");
    }
    expect(scanner, "E");
}

static void simple_id(struct scanner *scanner)
{
    unqualified_name(scanner);
    template_args(scanner);
}

/* After the sr. */
static void unresolved_name(struct scanner *scanner)
{
    if (is_digit(*scanner->at) && !scanner->has_old_scopes)
        list_of(scanner, simple_id);
    else
        type(scanner);
    expression(scanner);
}

/* After the nw or na. */
static void new_expression(struct scanner *scanner)
{
    while (*scanner->at && *scanner->at != '_')
        expression(scanner);
    expect(scanner, "_");
    type(scanner);
    if (consume(scanner, "pi") || consume(scanner, "il"))
        list_of(scanner, expression);
    else
        expect(scanner, "E");
}

static void expression(struct scanner *scanner)
{
    if (!descend(scanner))
        return;
    if (consume(scanner, "L")) {
        literal(scanner);
    } else if (consume(scanner, "sr")) {
        unresolved_name(scanner);
    } else if (is_digit(*scanner->at) || starts_with(scanner->at, "on")) {
        simple_id(scanner);
    } else if (consume(scanner, "dn")) {
        type(scanner);
    } else if (consume(scanner, "cv")) {
        type(scanner);
        if (consume(scanner, "_"))
            list_of(scanner, expression);
        else
            expression(scanner);
    } else if (consume(scanner, "nw") || consume(scanner, "na")) {
        new_expression(scanner);
    } else if (consume(scanner, "u")) {
        unqualified_name(scanner);
        list_of(scanner, template_arg);
    } else if (!take_parameter(scanner)) {
        operation(scanner);
    }
    scanner->depth--;
}

static void scan_once(const char *text, struct name_facts *facts, bool has_old_scopes)
{
    /* Set field by field, since clearing the arrays would take longer than most scans. */
    struct scanner scanner;
    scanner.at = scanner.start = text;
    scanner.end = text + strlen(text);
    scanner.facts = facts;
    scanner.expansion = scanner.substitution_count = scanner.depth = 0;
    scanner.in_conversion = false;
    scanner.has_old_scopes = has_old_scopes;
    facts->status = NAME_OK;
    facts->has_local = false;
    facts->destructor = '\0';
    facts->scope_count = facts->bit_int_count = facts->traits = 0;
    (consume(&scanner, "_Z") ? encoding : type)(&scanner);
    /* A full stop starts the suffix of a function's clone. */
    if (*scanner.at && *scanner.at != '.')
        give_up(&scanner, NAME_MALFORMED);
}

void scan_name(const char *text, struct name_facts *facts)
{
    scan_once(text, facts, false);
    if (facts->status == NAME_MALFORMED && strstr(text, "sr"))
        scan_once(text, facts, true);
}

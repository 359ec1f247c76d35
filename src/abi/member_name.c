#include "abi/member_name.h"

#include "abi/name_scan.h"
#include "base/str.h"

struct span member_prefix(const char *type)
{
    const struct span whole = span_of(type);
    return type[0] == 'N' ? span_upto(span_from(whole, 1), whole.size - strlen("NE")) : whole;
}

const char *nested_part(const char *symbol)
{
    const char *after = starts_with(symbol, "_ZN") ? symbol + strlen("_ZN") : nullptr;
    return after ? after + strspn(after, "rVKRO") : nullptr;
}

/* NULL if no <source-name> is there. */
static const char *past_source_name(const char *text)
{
    enum { MOST_DIGITS = 5 };
    struct span digits = {text, strnlen(text, MOST_DIGITS)};
    uint64_t length = 0;
    if (!take_number(&digits, &length) || strnlen(digits.data, (size_t)length) < length)
        return nullptr;
    return digits.data + length;
}

enum member_kind kind_of_member(const char *rest)
{
    if (starts_with(rest, "cv"))
        return MEMBER_FUNCTION;
    const bool is_special = (rest[0] == 'C' || rest[0] == 'D') && is_digit(rest[1]);
    const bool is_operator = rest[0] >= 'a' && rest[0] <= 'z' && rest[1];
    const char *end = is_special || is_operator ? rest + 2 : past_source_name(rest);
    while (end && *end == 'B')
        end = past_source_name(end + 1);
    if (!end || *end != 'E')
        return NOT_A_MEMBER;
    return rest[0] == 'C' ? MEMBER_CONSTRUCTOR : end[1] ? MEMBER_FUNCTION : MEMBER_DATA;
}

/* A name without its template arguments and tags. */
static struct span bare(const char *name)
{
    return (struct span){name, strcspn(name, "<[(:")};
}

enum member_kind kind_of_spelled_member(const char *spelling, struct span *owner)
{
    const char *outer = spelling;
    const char *name = spelling;
    const char *at = spelling;
    for (int depth = 0; *at && (depth || *at != '('); at++) {
        depth += (*at == '<' || *at == '[') - (*at == '>' || *at == ']');
        if (depth || !starts_with(at, "::"))
            continue;
        outer = name;
        name = ++at + 1;
        if (starts_with(name, "operator") && !is_identifier_char(name[strlen("operator")]))
            break;
    }
    if (name == spelling)
        return NOT_A_MEMBER;
    *owner = (struct span){spelling, (size_t)(name - spelling) - strlen("::")};
    const struct span own = bare(name);
    if (own.size == bare(outer).size && memcmp(own.data, outer, own.size) == 0)
        return MEMBER_CONSTRUCTOR;
    return *at ? MEMBER_FUNCTION : MEMBER_DATA;
}

char kind_of_destructor(const char *symbol)
{
    const char *code = symbol;
    while ((code = strchr(code, 'D')) && !(is_digit(code[1]) && (code[2] == 'E' || code[2] == 'B')))
        code++;
    if (!code || !starts_with(symbol, "_Z"))
        return '\0';
    /* The symbol of getD1() ends just as a destructor's does. */
    struct name_facts facts;
    scan_name(symbol, &facts);
    return (char)(facts.status == NAME_OK ? facts.destructor : 0);
}

#include "text/list_row.h"

#include "base/error.h"
#include "base/str.h"

static bool is_hex(struct span text)
{
    for (size_t i = 0; i < text.size; i++)
        if (!is_hex_digit(text.data[i]) && !is_space(text.data[i]))
            return false;
    return true;
}

bool is_nm_row(struct span line)
{
    enum { WIDEST_ADDRESS = 16 };
    size_t digits = 0;
    while (digits < line.size && digits <= WIDEST_ADDRESS && is_hex_digit(line.data[digits]))
        digits++;
    return span_starts(line, "U ") || (digits >= 8 && line.size > digits + 3 &&
                                       line.data[digits] == ' ' && line.data[digits + 2] == ' ');
}

bool is_vtable_entry_row(struct span line)
{
    size_t digits = 0;
    while (digits < line.size && is_digit(line.data[digits]))
        digits++;
    const struct span rest = span_from(line, digits);
    return digits && (span_starts(rest, "  rtti ") || span_starts(rest, "  vptr ") ||
                      span_starts(rest, "  function ") || span_starts(rest, "  thunk "));
}

static bool is_nm_letter(char c)
{
    return c == '?' || (is_identifier_char(c) && !is_digit(c) && c != '_');
}

char letter_beside(struct span before, struct span after)
{
    enum { WIDEST_COLUMNS = 200 };
    before = trim(before);
    after = trim(span_upto(after, WIDEST_COLUMNS));
    if (before.size && is_nm_letter(before.data[before.size - 1]) &&
        (before.size == 1 || is_space(before.data[before.size - 2])))
        return before.data[before.size - 1];
    if (after.size && is_nm_letter(after.data[0]) && (after.size == 1 || is_space(after.data[1])) &&
        is_hex(span_from(after, 1)))
        return after.data[0];
    /* System V's format: "name |0010| V | OBJECT|". */
    const struct span third = trim(span_from(span_find(span_from(after, 1), "|"), 1));
    if (span_starts(after, "|") && third.size > 1 && is_nm_letter(third.data[0]) &&
        span_starts(trim(span_from(third, 1)), "|"))
        return third.data[0];
    return '\0';
}

static bool says_any(struct span line, const char *const *words)
{
    for (; *words; words++)
        if (span_contains(line, *words))
            return true;
    return false;
}

char letter_by_words(struct span line)
{
    static const char *const undefined[] = {"'is_defined': False",
                                            "\"is_defined\": false",
                                            " UND ",
                                            "*UND*",
                                            "UNDEF",
                                            "(undefined)",
                                            nullptr};
    static const char *const local[] = {" LOCAL ", "|LOCAL", "non-external", " HIDDEN ", nullptr};
    return (char)(says_any(line, undefined) ? 'U' : says_any(line, local) ? 'd' : 'D');
}

uint32_t traits_of_letter(char letter)
{
    const bool is_weak = strchr("VWvw", letter) != nullptr;
    if (strchr("Uvw", letter))
        return ZTI_GLOBAL | (is_weak ? ZTI_WEAK : 0);
    if (letter >= 'a' && letter != 'u' && letter != 'i')
        return ZTI_DEFINED;
    return ZTI_DEFINED | ZTI_GLOBAL | ZTI_EXPORTED | (is_weak ? ZTI_WEAK : 0);
}

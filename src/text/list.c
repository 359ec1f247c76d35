#include "text/list.h"

#include "abi/layout.h"
#include "base/str.h"

/* What earlier lines have opened. */
struct context {
    bool in_comment;
    bool in_local; /* the `local:` part of a version script */
};

static struct span without_comment(struct context *context, struct span line)
{
    if (context->in_comment || span_starts(line, "/*")) {
        const struct span end = span_find(line, "*/");
        context->in_comment = !end.size;
        line = trim(span_from(end, strlen("*/")));
    }
    if (span_starts(line, ";"))
        return span_of("");
    /* Before the symbol, a # inside a word is part of a path. */
    const size_t first_symbol = line.size - span_find(line, "_Z").size;
    for (size_t i = 0; i < line.size; i++) {
        if (line.data[i] != '#' && line.data[i] != '/')
            continue;
        const struct span rest = span_from(line, i);
        if ((i == 0 || is_space(line.data[i - 1]) || i > first_symbol) &&
            (line.data[i] == '#' || span_starts(rest, "//") || span_starts(rest, "/*"))) {
            context->in_comment = span_starts(rest, "/*") && !span_contains(rest, "*/");
            return span_upto(line, i);
        }
    }
    return line;
}

static bool is_hex(struct span text)
{
    for (size_t i = 0; i < text.size; i++)
        if (!strchr("0123456789abcdef \t", text.data[i]))
            return false;
    return true;
}

/* "0000000000001139 T main" or "U puts" */
static bool is_nm_line(struct span line)
{
    struct span first;
    return next_field(&line, " ", &first) &&
           (span_is(first, "U") ||
            (first.size >= 8 && is_hex(first) && line.size > 2 && line.data[1] == ' '));
}

static bool is_nm_letter(char c)
{
    return is_identifier_char(c) && !is_digit(c) && c != '_';
}

/* nm's letter comes before the name, or after it in the POSIX format. 0 if there is none. */
static char letter_of(const struct mention *mention)
{
    const struct span before = trim(mention->before);
    const struct span after = trim(mention->after);
    if (before.size && is_nm_letter(before.data[before.size - 1]) &&
        (before.size == 1 || is_space(before.data[before.size - 2])))
        return before.data[before.size - 1];
    if (after.size && is_nm_letter(after.data[0]) && (after.size == 1 || is_space(after.data[1])) &&
        is_hex(span_from(after, 1)))
        return after.data[0];
    return '\0';
}

static bool says_any(struct span line, const char *const *words)
{
    for (; *words; words++)
        if (span_contains(line, *words))
            return true;
    return false;
}

/* A letter for the formats that use words: abilists, readelf, objdump and nm's longer forms. */
static char letter_by_words(struct span line)
{
    static const char *const undefined[] = {"'is_defined': False",
                                            "\"is_defined\": false",
                                            " UND ",
                                            "*UND*",
                                            "UNDEF",
                                            "(undefined)",
                                            NULL};
    static const char *const local[] = {" LOCAL ", "|LOCAL", "non-external", " HIDDEN ", NULL};
    return (char)(says_any(line, undefined) ? 'U' : says_any(line, local) ? 'd' : 'D');
}

static uint32_t traits_of(char letter)
{
    const bool is_weak = strchr("VWvw", letter) != NULL;
    if (strchr("Uvw", letter))
        return ZTI_GLOBAL | (is_weak ? ZTI_WEAK : 0);
    if (letter >= 'a' && letter != 'u' && letter != 'i')
        return ZTI_DEFINED;
    return ZTI_DEFINED | ZTI_GLOBAL | ZTI_EXPORTED | (is_weak ? ZTI_WEAK : 0);
}

static void follow_scope(struct context *context, struct span text)
{
    if (span_contains(text, "local:") && !span_contains(span_find(text, "local:"), "global:"))
        context->in_local = true;
    else if (context->in_local && (span_contains(text, "global:") || span_contains(text, "}")))
        context->in_local = false;
}

static bool read_line(struct arena *arena, struct context *context, struct span line,
                      record_vec *records, struct list_facts *facts, zti_error *error)
{
    if (span_starts(line, "(symver)") || span_starts(line, "*@"))
        return bad_input(error, "'%.*s' stands for symbols that it does not name; use the library",
                         (int)span_upto(line, 80).size, line.data);
    struct mention mention;
    const char by_words = span_contains(line, INFO_PREFIX) || span_contains(line, SPELLED_PREFIX)
                              ? letter_by_words(line)
                              : '\0';
    struct span rest = line;
    for (; by_words && find_mention(rest, &mention); rest = mention.after) {
        follow_scope(context, mention.before);
        if (mention.after.size && strchr("*?[", mention.after.data[0]))
            return bad_input(error,
                             "'%.*s' has a pattern, or a shortened name, where a name should be; "
                             "readelf needs -W",
                             (int)span_upto(line, 80).size, line.data);
        const char *symbol = mention_symbol(arena, &mention);
        facts->incomplete |= !symbol;
        if (!symbol || strlen(symbol) <= PREFIX_LENGTH || is_slot_symbol(span_of(symbol)))
            continue;
        const char own_letter = letter_of(&mention);
        /* Debian writes every version with one @, and "Base" for none. */
        const bool versioned = mention.version.size && !span_is(mention.version, "Base");
        facts->has_versions |= mention.version.size != 0;
        facts->marks_defaults |= versioned && (own_letter || !mention.single_at);
        zti_typeinfo record = {
            .symbol = symbol,
            .version =
                versioned ? arena_copy_n(arena, mention.version.data, mention.version.size) : NULL,
            .letter = (char)(context->in_local ? 'd'
                             : own_letter      ? own_letter
                                               : by_words),
            .kind = kind_of_name(name_in(symbol)),
        };
        record.traits = traits_of(record.letter);
        if (versioned && mention.single_at && (record.traits & ZTI_DEFINED))
            record.traits |= ZTI_OLD_VERSION;
        if (!VEC_PUSH(records, record))
            return no_memory(error);
    }
    follow_scope(context, rest);
    return true;
}

bool list_read(struct arena *arena, struct span text, record_vec *records, struct list_facts *facts,
               zti_error *error)
{
    struct lines lines = {text};
    struct context context = {0};
    bool has_symbol = false;
    bool ok = true;
    for (struct span line; ok && lines_next(&lines, &line);) {
        line = without_comment(&context, line);
        has_symbol = has_symbol || span_contains(line, "_Z") ||
                     span_contains(line, SPELLED_PREFIX) || is_nm_line(line);
        facts->marks_defaults = facts->marks_defaults || span_contains(line, "@@");
        ok = read_line(arena, &context, line, records, facts, error);
    }
    for (size_t i = 0; !facts->marks_defaults && i < records->count; i++)
        records->items[i].traits &= (uint32_t)~ZTI_OLD_VERSION;
    return lines_close(&lines, error) && ok &&
           (has_symbol ||
            bad_input(error, "not an ELF file, an archive, a linker script or a list of symbols"));
}

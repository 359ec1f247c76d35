#include "text/list.h"

#include "abi/layout.h"
#include "base/str.h"

static struct span without_comment(struct span line)
{
    line = trim(line);
    if (span_starts(line, ";"))
        return span_of("");
    /* Before the symbol, a # inside a word is part of a path. */
    const size_t first_symbol = line.size - span_find(line, "_Z").size;
    for (size_t i = 0; i < line.size; i++) {
        const char c = line.data[i];
        const bool starts_word = i == 0 || is_space(line.data[i - 1]);
        if ((c == '#' && (starts_word || i > first_symbol)) ||
            (c == '/' && starts_word &&
             (span_starts(span_from(line, i), "//") || span_starts(span_from(line, i), "/*"))))
            return span_upto(line, i);
    }
    return line;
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
    if (after.size && is_nm_letter(after.data[0]) && (after.size == 1 || is_space(after.data[1])))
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

static uint16_t traits_of(char letter)
{
    const bool is_weak = strchr("VWvw", letter) != NULL;
    if (strchr("Uvw", letter))
        return ZTI_GLOBAL | (is_weak ? ZTI_WEAK : 0);
    if (letter >= 'a' && letter != 'u' && letter != 'i')
        return ZTI_DEFINED;
    return ZTI_DEFINED | ZTI_GLOBAL | ZTI_EXPORTED | (is_weak ? ZTI_WEAK : 0);
}

static bool read_line(struct arena *arena, struct span line, record_vec *records,
                      struct list_facts *facts, zti_error *error)
{
    if (span_starts(line, "(symver)") || span_starts(line, "*@"))
        return bad_input(error, "'%.*s' stands for symbols that it does not name; use the library",
                         (int)span_upto(line, 80).size, line.data);
    struct mention mention;
    if (!find_mention(line, &mention))
        return true;
    const char by_words = letter_by_words(line);
    do {
        if (mention.after.size && strchr("*?[", mention.after.data[0]))
            return bad_input(error, "'%.*s' has a pattern where a name should be",
                             (int)span_upto(line, 80).size, line.data);
        const char *symbol = mention_symbol(arena, &mention);
        facts->incomplete |= !symbol;
        if (!symbol || strlen(symbol) <= PREFIX_LENGTH || ends_with(symbol, ".rtti_proxy"))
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
            .letter = (char)(own_letter ? own_letter : by_words),
            .kind = kind_of_name(name_in(symbol)),
        };
        record.traits = traits_of(record.letter);
        if (versioned && mention.single_at && (record.traits & ZTI_DEFINED))
            record.traits |= ZTI_OLD_VERSION;
        if (!VEC_PUSH(records, record))
            return no_memory(error);
    } while (find_mention(mention.after, &mention));
    return true;
}

bool list_read(struct arena *arena, struct span text, record_vec *records, struct list_facts *facts,
               zti_error *error)
{
    bool has_cxx_symbol = false;
    for (struct span line; next_line(&text, &line);) {
        line = without_comment(line);
        has_cxx_symbol =
            has_cxx_symbol || span_contains(line, "_Z") || span_contains(line, SPELLED_PREFIX);
        facts->marks_defaults = facts->marks_defaults || span_contains(line, "@@");
        if (!read_line(arena, line, records, facts, error))
            return false;
    }
    for (size_t i = 0; !facts->marks_defaults && i < records->count; i++)
        records->items[i].traits &= (uint16_t)~ZTI_OLD_VERSION;
    return has_cxx_symbol ||
           bad_input(error,
                     "not an ELF file, an archive, a linker script or a list of C++ symbols");
}

#include "text/text.h"

#include "abi/layout.h"
#include "abi/mangle.h"
#include "base/buffer.h"
#include "base/str.h"

enum { TEXT_LIMIT_MIB = 512 };

bool text_open(struct span *bytes, zti_error *error)
{
    if (span_starts(*bytes, "\xff\xfe") || span_starts(*bytes, "\xfe\xff"))
        return bad_input(error, "text in UTF-16; save it as UTF-8");
    if (bytes->size &&
        memchr(bytes->data, '\0', span_upto(*bytes, (size_t)TEXT_LIMIT_MIB << 20).size))
        return bad_input(error, "not an ELF file or an archive, nor text, for it holds a NUL byte");
    if (bytes->size >> 20 >= TEXT_LIMIT_MIB)
        return bad_input(error, "more than %d MiB, the limit for text", TEXT_LIMIT_MIB);
    if (span_starts(*bytes, "\xef\xbb\xbf"))
        *bytes = span_from(*bytes, 3);
    return true;
}

bool next_line(struct span *rest, struct span *line)
{
    return next_field(rest, "\r\n", line);
}

/* Drops the escape sequences that colour a terminal. */
static struct span without_colour(struct buffer *scratch, struct span line)
{
    if (!line.size || !memchr(line.data, '\x1b', line.size))
        return line;
    scratch->count = 0;
    for (struct span text; next_field(&line, "\x1b", &text);) {
        buffer_add(scratch, text.data, text.size);
        size_t length = 1;
        while (span_starts(line, "[") && length < line.size && line.data[length] < '@')
            length++;
        line = span_from(line, span_starts(line, "[") ? length + 1 : 0);
    }
    return scratch->failed ? span_of("") : (struct span){scratch->items, scratch->count};
}

bool lines_next(struct lines *lines, struct span *line)
{
    if (!next_line(&lines->rest, line))
        return false;
    *line = trim(without_colour(&lines->scratch, *line));
    return true;
}

bool lines_close(struct lines *lines, zti_error *error)
{
    free(lines->scratch.items);
    return !lines->scratch.failed || no_memory(error);
}

bool is_source_code(struct span text)
{
    static const char *const signs[] = {"#!/",     "#include <", "#include \"", "#define ",
                                        "#ifdef ", "\t.section", "\t.text"};
    for (struct span line; next_line(&text, &line);)
        for (size_t i = 0; line.size && i < COUNT_OF(signs); i++)
            if (line.data[0] == signs[i][0] && span_starts(line, signs[i]))
                return true;
    return false;
}

/* Identifiers may be UTF-8, but for the blocks that hold odd spaces and curly quotes. */
static bool is_symbol_char(char c)
{
    const unsigned char byte = (unsigned char)c;
    return is_identifier_char(c) || c == '$' || c == '.' ||
           (byte >= 0x80 && byte != 0xc2 && byte != 0xe2);
}

static struct span take_symbol(struct span *text, const char *also)
{
    size_t length = 0;
    while (length < text->size &&
           (is_symbol_char(text->data[length]) || strchr(also, text->data[length])))
        length++;
    while (length && text->data[length - 1] == '.')
        length--;
    const struct span symbol = span_upto(*text, length);
    *text = span_from(*text, length);
    return symbol;
}

/* Where a symbol starts at `at`, the length of its Mach-O underscore; else -1. */
static int symbol_start(struct span line, size_t at)
{
    const int extra = span_starts(span_from(line, at), "_" INFO_PREFIX);
    const char previous = at ? line.data[at - 1] : ' ';
    const bool starts_word = !is_identifier_char(previous) && previous != '.' && previous != '$';
    return starts_word && (extra || span_starts(span_from(line, at), INFO_PREFIX)) ? extra : -1;
}

bool find_mention(struct span line, struct mention *mention)
{
    for (size_t at = 0; at < line.size; at++) {
        if (line.data[at] != '_' && line.data[at] != 't')
            continue;
        struct span rest = span_from(line, at);
        const bool spelled = span_starts(rest, SPELLED_PREFIX);
        const int extra = symbol_start(line, at);
        if (!spelled && extra < 0)
            continue;
        *mention = (struct mention){.before = span_upto(line, at), .spelled = spelled};
        rest = span_from(rest, spelled ? strlen(SPELLED_PREFIX) : (size_t)extra);
        /* A spelling ends at a closing quote, a version, or a remark after a comma. */
        mention->name = spelled ? take_until(&rest, "'\"@,\xe2") : take_symbol(&rest, "");
        if (span_starts(rest, "@")) {
            mention->single_at = !span_starts(rest, "@@");
            rest = span_from(rest, mention->single_at ? 1 : 2);
            mention->version = take_symbol(&rest, "+-");
        }
        mention->after = rest;
        return true;
    }
    return false;
}

/* <name>, for "A" and "a::B". NULL for templates and the like. */
static const char *mangle_class(struct arena *arena, struct span spelling)
{
    static const char *const abbreviations[][2] = {
        {"std::istream", "_ZTISi"}, {"std::ostream", "_ZTISo"}, {"std::iostream", "_ZTISd"}};
    for (size_t i = 0; i < COUNT_OF(abbreviations); i++)
        if (span_is(spelling, abbreviations[i][0]))
            return abbreviations[i][1];
    for (size_t i = 0; i < spelling.size; i++)
        if (!is_identifier_char(spelling.data[i]) && spelling.data[i] != ':')
            return NULL;
    const bool in_std = span_starts(spelling, "std::");
    struct span rest = span_from(spelling, in_std ? strlen("std::") : 0);
    const bool nested = span_contains(rest, "::");
    struct buffer symbol = {0};
    buffer_format(&symbol, INFO_PREFIX "%s%s", nested ? "N" : "", in_std ? "St" : "");
    for (struct span part; next_field(&rest, ":", &part);)
        if (part.size)
            buffer_format(&symbol, "%zu%.*s", part.size, (int)part.size, part.data);
    buffer_add_text(&symbol, nested ? "E" : "");
    return arena_adopt(arena, buffer_finish(&symbol, NULL));
}

const char *mention_symbol(struct arena *arena, const struct mention *mention)
{
    if (!mention->spelled)
        return arena_copy_n(arena, mention->name.data, mention->name.size);
    char name[NAME_SIZE];
    if (mangle_type(NULL, mention->name, true, name, NULL))
        return arena_join(arena, INFO_PREFIX, name, strlen(name));
    return mention->name.size ? mangle_class(arena, mention->name) : NULL;
}

#include "text/log_text.h"

#include "base/str.h"
#include "text/log_emphasis.h"
#include "text/log_layout.h"
#include "text/log_voice.h"

#define ESCAPE "\x1b"

static bool take_hex(struct span text, size_t digits, uint32_t *value)
{
    static const char hex[] = "0123456789abcdef";
    *value = 0;
    for (size_t i = 0; i < digits; i++) {
        const char *digit = i < text.size ? strchr(hex, text.data[i] | ' ') : nullptr;
        if (!digit)
            return false;
        *value = *value << 4 | (uint32_t)(digit - hex);
    }
    return true;
}

static void add_character(struct buffer *out, uint32_t character)
{
    const size_t length = character < 0x80 ? 1 : character < 0x800 ? 2 : 3;
    char bytes[3];
    for (size_t i = length; --i > 0; character >>= 6)
        bytes[i] = (char)(0x80 | (character & 0x3f));
    bytes[0] = (char)(character | (length == 1 ? 0 : length == 2 ? 0xc0U : 0xe0U));
    buffer_add(out, bytes, length);
}

/* As in a string of JSON, Python or Rust. Gives its length, or 0. */
static size_t add_string_escape(struct buffer *out, struct span text)
{
    static const char letters[] = "nrt\"'/\\";
    static const char meanings[] = "\n\r\t\"'/\\";
    if (text.size < 2)
        return 0;
    const char letter = text.data[1];
    const size_t digits = letter == 'u' ? 4 : 2;
    uint32_t value = 0;
    if (strchr(letters, letter)) {
        buffer_add(out, &meanings[strchr(letters, letter) - letters], 1);
        return 2;
    }
    if (!strchr("ux", letter) || !take_hex(span_from(text, 2), digits, &value) || !value)
        return 0;
    if (letter == 'u')
        add_character(out, value);
    else
        buffer_add(out, &(char){(char)value}, 1);
    return 2 + digits;
}

/* "[0;31m", whose ESC did not survive being pasted. */
static bool is_bare_colour(struct span text)
{
    size_t at = 1;
    while (at < text.size && (is_digit(text.data[at]) || text.data[at] == ';'))
        at++;
    return at > 1 && span_starts(span_from(text, at), "m");
}

/* The backslash of "\_Float16\*". */
static bool is_markdown_escape(struct span text)
{
    return text.size > 1 && text.data[0] == '\\' && strchr("_*`<>[]()", text.data[1]);
}

/* The comma of ["a line", "the next"]. */
static bool parts_strings(struct span line, size_t at)
{
    const struct span next = span_from(line, at + 1 + span_starts(span_from(line, at), ", "));
    return line.data[at] == ',' && at && strchr("\"'", line.data[at - 1]) && next.size &&
           strchr("\"'", next.data[0]);
}

static size_t add_replacement(struct buffer *out, struct span text)
{
    static const char *const replacements[][2] = {
        {"&amp;", "&"},         {",,", "`"},
        {"&lt;", "<"},          {"&gt;", ">"},
        {"&quot;", "\""},       {"&#34;", "\""},
        {"&apos;", "'"},        {"&#39;", "'"},
        {"&#039;", "'"},        {"&#x27;", "'"},
        {"&#96;", "`"},         {"&#x60;", "`"},
        {"&nbsp;", " "},        {"&#160;", " "},
        {"&#10;", "\n"},        {"<br>", "\n"},
        {"<br/>", "\n"},        {"<br />", "\n"},
        {"</", " </"},          {"^[[", ESCAPE "["},
        {"^[(", ESCAPE "("},    {"\\e[", ESCAPE "["},
        {"\\033[", ESCAPE "["}, {"\\x1b[", ESCAPE "["},
        {"#033[", ESCAPE "["},  {"␛", ESCAPE},
        {"←[", ESCAPE "["},     {"\xef\xbf\xbd[", ESCAPE "["},
    };
    for (size_t i = 0; i < COUNT_OF(replacements); i++)
        if (replacements[i][0][0] == text.data[0] && span_starts(text, replacements[i][0])) {
            buffer_add_text(out, replacements[i][1]);
            return strlen(replacements[i][0]);
        }
    return 0;
}

/* `line` itself if it has nothing to undo; else the scratch buffer's contents. */
static struct span unescaped(struct buffer *scratch, struct span line)
{
    static const bool is_special[256] = {
        ['&'] = 1, [','] = 1,  ['<'] = 1,  ['^'] = 1,  ['#'] = 1,
        ['['] = 1, ['\\'] = 1, [0xe2] = 1, [0xef] = 1,
    };
    size_t quote = 0; /* before the first, a backslash is more likely part of a path */
    size_t done = 0;
    bool in_array = false;
    scratch->count = 0;
    for (size_t at = 0; at < line.size; at++) {
        const char c = line.data[at];
        if (!is_special[(unsigned char)c] || at < done)
            continue;
        while (c == '\\' && quote < at && line.data[quote] != '"' && line.data[quote] != '\'')
            quote++;
        const struct span rest = span_from(line, at);
        buffer_add(scratch, line.data + done, at - done);
        done = at + add_replacement(scratch, rest);
        if (done == at && c == '\\' && quote < at && !span_ends(span_upto(line, at), ESCAPE))
            done += add_string_escape(scratch, rest);
        done += done == at && is_markdown_escape(rest);
        in_array |= span_starts(rest, "[\"") || span_starts(rest, "['");
        if (in_array && parts_strings(line, at)) {
            buffer_add_text(scratch, ",\n");
            done++;
        }
        if (c == '[' && is_bare_colour(rest) && !span_ends(buffer_span(scratch), ESCAPE))
            buffer_add_text(scratch, ESCAPE);
    }
    if (!scratch->count && !done)
        return line;
    buffer_add(scratch, line.data + done, line.size - done);
    return buffer_span(scratch);
}

void add_log_text(struct buffer *out, struct span text)
{
    struct buffer once = {};
    struct buffer twice = {};
    for (struct span line; next_line(&text, &line);) {
        const struct span plain = has_gutter(line) ? line : unescaped(&once, line);
        /* A string within a string, as where one tool reports what another has reported. */
        const bool is_nested = plain.size < line.size && span_contains(line, "\\\\n");
        add_plain_text(out, is_nested ? unescaped(&twice, plain) : plain);
        buffer_add(out, "\n", 1);
    }
    undo_layout(out);
    drop_emphasis(out);
    out->failed |= once.failed || twice.failed;
    free(once.items);
    free(twice.items);
}

#include "text/log_text.h"

#include "base/str.h"
#include "text/log_voice.h"
#include "text/spelling.h"

#define ESCAPE "\x1b"

/* fold counts bytes, and a terminal characters. */
enum measure { BYTES, CHARACTERS, MEASURE_COUNT };

struct fold {
    enum measure measure;
    size_t width, lines; /* the greatest, and how many have it */
};

static size_t width_of(struct span line, enum measure measure)
{
    size_t width = line.size;
    for (size_t i = 0; measure == CHARACTERS && i < line.size; i++)
        width -= ((unsigned char)line.data[i] & 0xc0) == 0x80;
    return width;
}

/* Breaks between words leave few lines at the full width, and a fold leaves many. */
static bool find_fold(struct span text, struct fold *found)
{
    struct fold folds[MEASURE_COUNT] = {{BYTES}, {CHARACTERS}};
    size_t lines = 0;
    for (struct span line; next_line(&text, &line); lines += line.size != 0)
        for (struct fold *fold = folds; fold < folds + MEASURE_COUNT; fold++) {
            const size_t width = line.size < fold->width ? 0 : width_of(line, fold->measure);
            if (width > fold->width)
                *fold = (struct fold){fold->measure, width, 0};
            fold->lines += width == fold->width;
        }
    *found = folds[folds[CHARACTERS].lines > folds[BYTES].lines];
    return found->lines >= 2 && 5 * found->lines >= 2 * lines;
}

/* Two messages may well be equally long. */
static bool starts_anew(struct span above, struct span below)
{
    const struct voice voice = voice_of(below);
    return voice.linker || voice.tone != TONE_NONE || voice.failure || span_starts(below, ">>> ") ||
           (voice.topic == TOPIC_UNDEFINED && voice_of(above).topic == TOPIC_UNDEFINED);
}

static void add_unfolded(struct buffer *out, struct span text, struct fold fold)
{
    struct span above = {"", 0};
    for (struct span line; next_line(&text, &line); above = line) {
        const bool joins = width_of(above, fold.measure) == fold.width && !span_ends(above, "  ") &&
                           !starts_anew(above, line);
        buffer_add_text(out, !joins ? "\n" : spelling_needs_space(above, line) ? " " : "");
        buffer_add(out, line.data, line.size);
    }
}

static bool take_hex(struct span text, size_t digits, uint32_t *value)
{
    static const char hex[] = "0123456789abcdef";
    *value = 0;
    for (size_t i = 0; i < digits; i++) {
        const char *digit = i < text.size ? strchr(hex, text.data[i] | ' ') : NULL;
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

/* As in a string of JSON, Python or Rust, perhaps within another. Gives its length, or 0. */
static size_t add_string_escape(struct buffer *out, struct span text)
{
    static const char letters[] = "nrt\"'/";
    static const char meanings[] = "\n\r\t\"'/";
    enum { DEEPEST = 8 };
    size_t at = 0;
    while (at < text.size && at < DEEPEST && text.data[at] == '\\')
        at++;
    const char letter = at < text.size ? text.data[at] : '\\';
    const size_t digits = letter == 'u' ? 4 : 2;
    uint32_t value = 0;
    if (strchr(letters, letter)) {
        buffer_add(out, &meanings[strchr(letters, letter) - letters], 1);
        return at + 1;
    }
    if (!strchr("ux", letter) || !take_hex(span_from(text, at + 1), digits, &value) || !value)
        return 0;
    if (letter == 'u')
        add_character(out, value);
    else
        buffer_add(out, &(char){(char)value}, 1);
    return at + 1 + digits;
}

/* "[0;31m", whose ESC did not survive being pasted. */
static bool is_bare_colour(struct span text)
{
    size_t at = 1;
    while (at < text.size && (is_digit(text.data[at]) || text.data[at] == ';'))
        at++;
    return at > 1 && span_starts(span_from(text, at), "m");
}

static size_t add_replacement(struct buffer *out, struct span text)
{
    static const char *const replacements[][2] = {
        {"&amp;", "&"},         {"&lt;", "<"},          {"&gt;", ">"},
        {"&quot;", "\""},       {"&#34;", "\""},        {"&apos;", "'"},
        {"&#39;", "'"},         {"&#039;", "'"},        {"&#x27;", "'"},
        {"&#96;", "`"},         {"&#x60;", "`"},        {"&nbsp;", " "},
        {"&#160;", " "},        {"&#10;", "\n"},        {"<br>", "\n"},
        {"<br/>", "\n"},        {"<br />", "\n"},       {"</", " </"},
        {"^[[", ESCAPE "["},    {"^[(", ESCAPE "("},    {"\\e[", ESCAPE "["},
        {"\\033[", ESCAPE "["}, {"\\x1b[", ESCAPE "["}, {"#033[", ESCAPE "["},
        {"␛", ESCAPE},          {"←[", ESCAPE "["},     {"\xef\xbf\xbd[", ESCAPE "["},
    };
    for (size_t i = 0; i < COUNT_OF(replacements); i++)
        if (replacements[i][0][0] == text.data[0] && span_starts(text, replacements[i][0])) {
            buffer_add_text(out, replacements[i][1]);
            return strlen(replacements[i][0]);
        }
    return 0;
}

static void add_unescaped(struct buffer *out, struct span text)
{
    static const bool is_special[256] = {
        ['&'] = 1,  ['<'] = 1,  ['^'] = 1, ['#'] = 1,  ['['] = 1,  ['\\'] = 1,
        ['\n'] = 1, ['\''] = 1, ['"'] = 1, [0xe2] = 1, [0xef] = 1,
    };
    bool after_quote = false; /* before one, a backslash is more likely part of a path */
    size_t done = 0;
    for (size_t at = 0; at < text.size; at++) {
        const char c = text.data[at];
        if (!is_special[(unsigned char)c])
            continue;
        after_quote = c != '\n' && (after_quote || c == '"' || c == '\'');
        if (c == '\n' || c == '"' || c == '\'' || at < done)
            continue;
        const struct span rest = span_from(text, at);
        buffer_add(out, text.data + done, at - done);
        done = at + add_replacement(out, rest);
        if (done == at && c == '\\' && after_quote)
            done += add_string_escape(out, rest);
        if (c == '[' && is_bare_colour(rest) && !span_ends(buffer_span(out), ESCAPE))
            buffer_add_text(out, ESCAPE);
    }
    buffer_add(out, text.data + done, text.size - done);
}

void add_log_text(struct buffer *out, struct span text)
{
    struct buffer unfolded = {0};
    struct buffer unescaped = {0};
    struct fold fold;
    if (find_fold(text, &fold)) {
        add_unfolded(&unfolded, text, fold);
        text = buffer_span(&unfolded);
    }
    add_unescaped(&unescaped, text);
    free(unfolded.items);
    add_plain_text(out, buffer_span(&unescaped));
    free(unescaped.items);
    out->failed |= unfolded.failed || unescaped.failed;
}

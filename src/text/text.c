#include "text/text.h"

#include "base/str.h"

#include <errno.h>
#include <iconv.h>

enum { TEXT_LIMIT_MIB = 512, ESCAPE = 0x1b };

static bool from_utf16(struct arena *arena, struct span *bytes, zti_error *error)
{
    /* iconv takes `char **` for history's sake, and does not write to the input. */
    union {
        const char *given;
        char *taken;
    } in = {bytes->data};
    size_t in_left = bytes->size;
    size_t out_left = bytes->size / 2 * 3;
    char *const start = arena_array(arena, out_left, 1);
    char *out = start;
    if (!start)
        return no_memory(error);
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1)
        return errno == ENOMEM ? no_memory(error)
                               : bad_input(error, "text in UTF-16, which iconv cannot read here");
    const bool converted = iconv(converter, &in.taken, &in_left, &out, &out_left) != (size_t)-1;
    iconv_close(converter);
    *bytes = (struct span){start, (size_t)(out - start)};
    return converted || bad_input(error, "text in UTF-16 that is damaged or cut short");
}

static bool check_size(struct span bytes, zti_error *error)
{
    return bytes.size >> 20 < TEXT_LIMIT_MIB ||
           bad_input(error, "more than %d MiB, the limit for text", TEXT_LIMIT_MIB);
}

bool text_open(struct span *bytes, zti_error *error)
{
    if (bytes->size &&
        memchr(bytes->data, '\0', span_upto(*bytes, (size_t)TEXT_LIMIT_MIB << 20).size))
        return bad_input(
            error, "not an ELF file, another object or an archive, nor text, for it holds a NUL "
                   "byte (UTF-16 needs its byte order mark)");
    if (!check_size(*bytes, error))
        return false;
    if (span_starts(*bytes, "\xef\xbb\xbf"))
        *bytes = span_from(*bytes, 3);
    return true;
}

bool text_decode(struct arena *arena, struct span *bytes, zti_error *error)
{
    if (!span_starts(*bytes, "\xff\xfe") && !span_starts(*bytes, "\xfe\xff"))
        return text_open(bytes, error);
    return check_size(*bytes, error) && from_utf16(arena, bytes, error) && text_open(bytes, error);
}

/* The length of the line ending that `text` starts with. CRLF may have been converted twice. */
static size_t ending_length(struct span text)
{
    return span_starts(text, "\r\n") ? 2 : span_starts(text, "\r\r\n") ? 3 : 1;
}

bool next_line(struct span *rest, struct span *line)
{
    enum { WINDOW = 256 }; /* so that a file with only CRs is not searched to its end each time */
    if (!rest->size)
        return false;
    const char *end = nullptr;
    for (struct span left = *rest; !end && left.size; left = span_from(left, WINDOW)) {
        const size_t size = span_upto(left, WINDOW).size;
        const char *feed = memchr(left.data, '\n', size);
        end = memchr(left.data, '\r', feed ? (size_t)(feed - left.data) : size);
        end = end ? end : feed;
    }
    *line = span_upto(*rest, end ? (size_t)(end - rest->data) : rest->size);
    *rest = span_from(*rest, line->size + ending_length(span_from(*rest, line->size)));
    return true;
}

static size_t skip_range(struct span text, size_t at, char least, char most)
{
    while (at < text.size && text.data[at] >= least && text.data[at] <= most)
        at++;
    return at;
}

/* The length of what follows ESC in an escape sequence (ECMA-48, 5.4 to 5.6). */
static size_t escape_length(struct span text)
{
    size_t at = 0;
    if (text.size && strchr("]PX^_", text.data[0])) {
        /* A title or a hyperlink, up to BEL or the next ESC. */
        while (at < text.size && !strchr("\a\x1b\r\n", text.data[at]))
            at++;
        return at;
    }
    at = span_starts(text, "[") ? skip_range(text, 1, ' ', '?') : skip_range(text, 0, ' ', '/');
    return at + (at < text.size && text.data[at] >= '0' && text.data[at] <= '~');
}

/* NULL for a character that stands for itself. */
static const char *plain_form(uint32_t character)
{
    static const struct {
        uint32_t first, last;
        const char *plain;
    } forms[] = {
        {0x00a0, 0x00a0, " "},  {0x00ab, 0x00ab, "`"}, {0x00ad, 0x00ad, ""},
        {0x00b4, 0x00b4, "`"},  {0x00bb, 0x00bb, "`"}, {0x2000, 0x200a, " "},
        {0x200b, 0x200f, ""},   {0x2018, 0x201f, "`"}, {0x2026, 0x2026, "..."},
        {0x2028, 0x2029, "\n"}, {0x202a, 0x202e, ""},  {0x202f, 0x202f, " "},
        {0x2039, 0x203a, "`"},  {0x205f, 0x205f, " "}, {0x2060, 0x2069, ""},
        {0x3000, 0x3000, " "},  {0x300c, 0x300f, "`"}, {0xfeff, 0xfeff, ""},
        {0xff1a, 0xff1a, ": "},
    };
    for (size_t i = 0; i < COUNT_OF(forms) && character >= forms[i].first; i++)
        if (character <= forms[i].last)
            return forms[i].plain;
    return nullptr;
}

/* Text that is not UTF-8 is taken as Windows-1252. */
static size_t add_stray_byte(struct buffer *out, struct span text)
{
    const unsigned char byte = (unsigned char)text.data[0];
    const char *plain = strchr("\x84\x91\x92\x93\x94", byte) ? "`" : plain_form(byte);
    if (plain)
        buffer_add_text(out, plain);
    else if (byte >= 0xc0) /* a letter */
        buffer_add(out, (const char[]){'\xc3', (char)(byte - 0x40)}, 2);
    else
        buffer_add(out, text.data, 1);
    return 1;
}

/* Adds the character that `text` starts with, and gives its length. */
static size_t add_wide_character(struct buffer *out, struct span text)
{
    const size_t length = utf8_length(text);
    if (!length)
        return add_stray_byte(out, text);
    uint32_t character = (unsigned char)text.data[0] & (0x7fU >> length);
    for (size_t i = 1; i < length; i++)
        character = character << 6 | ((unsigned char)text.data[i] & 0x3fU);
    if (character == 0x9b) /* ESC [ in one character */
        return skip_range(text, length, ' ', '?') + 1;
    const char *plain = plain_form(character);
    buffer_add(out, plain ? plain : text.data, plain ? strlen(plain) : length);
    return length;
}

static size_t add_control(struct buffer *out, struct span text)
{
    const char control = text.data[0];
    if (control == ESCAPE)
        return 1 + escape_length(span_from(text, 1));
    if (control == '\b' && out->count && out->items[out->count - 1] != '\n')
        out->count--;
    else if (is_space(control))
        buffer_add_text(out, control == '\r' ? "\n" : " ");
    return ending_length(text);
}

static size_t plain_length(struct span text)
{
    size_t length = 0;
    while (length < text.size && ((unsigned char)(text.data[length] - ' ') < 0x80 - ' ' ||
                                  text.data[length] == '\n' || text.data[length] == '\t'))
        length++;
    return length;
}

void add_plain_text(struct buffer *out, struct span text)
{
    while (text.size) {
        size_t length = plain_length(text);
        if (length)
            buffer_add(out, text.data, length);
        else if ((unsigned char)text.data[0] < ' ')
            length = add_control(out, text);
        else
            length = add_wide_character(out, text);
        text = span_from(text, length);
    }
}

bool lines_next(struct lines *lines, struct span *line)
{
    if (!next_line(&lines->rest, line))
        return false;
    if (plain_length(*line) < line->size) {
        lines->scratch.count = 0;
        add_plain_text(&lines->scratch, *line);
        *line = buffer_span(&lines->scratch);
    }
    *line = trim(*line);
    return true;
}

bool lines_close(struct lines *lines, zti_error *error)
{
    free(lines->scratch.items);
    return !lines->scratch.failed || no_memory(error);
}

bool has_source_lines(struct span text)
{
    static const char *const signs[] = {"#!/",     "#include <", "#include \"", "#define ",
                                        "#ifdef ", "\t.section", "\t.text"};
    for (struct span line; next_line(&text, &line);)
        for (size_t i = 0; line.size && i < COUNT_OF(signs); i++)
            if (line.data[0] == signs[i][0] && span_starts(line, signs[i]))
                return true;
    return false;
}

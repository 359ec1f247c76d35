#include "text/log_emphasis.h"

#include "base/str.h"
#include "text/log_name.h"

static size_t count_stars(struct span text, size_t at)
{
    size_t count = 0;
    while (at + count < text.size && text.data[at + count] == '*')
        count++;
    return count;
}

/* A type's stars follow a word, and these lead one. But a single one may be that of "char *p". */
static bool opens_emphasis(struct span text, size_t at, size_t stars)
{
    const char previous = at ? text.data[at - 1] : '\n';
    const struct span rest = span_from(text, at + stars);
    return (is_space(previous) || is_quote(previous)) && rest.size &&
           (is_identifier_char(rest.data[0]) || strchr("/.`", rest.data[0])) &&
           (stars > 1 || previous == '\n' || span_starts(rest, "typeinfo "));
}

/* Where the closing stars start, or else the end of the line. A pointer's own come before them. */
static size_t find_closing(struct span text, size_t at, size_t stars)
{
    size_t depth = 0;
    for (size_t run = 0; at < text.size && text.data[at] != '\n'; at += run ? run : 1) {
        const char c = text.data[at];
        depth += c == '<' || c == '(';
        depth -= depth && (c == '>' || c == ')');
        run = count_stars(text, at);
        if (run >= stars && !depth && !span_starts(span_from(text, at + run), " const"))
            return at + run - stars;
    }
    return at;
}

static void keep(struct buffer *out, struct span text, size_t start, size_t end)
{
    memmove(out->items + out->count, text.data + start, end - start);
    out->count += end - start;
}

/* In place: what is kept never reaches the character before the one in hand. */
void drop_emphasis(struct buffer *text)
{
    const struct span old = buffer_span(text);
    size_t done = 0;
    if (text->failed || !old.size)
        return;
    text->count = 0;
    for (size_t at = 0; (at = old.size - span_find(span_from(old, at), "*").size) < old.size;) {
        const size_t opening = at;
        const size_t stars = count_stars(old, opening);
        at += stars;
        if (!opens_emphasis(old, opening, stars))
            continue;
        at = find_closing(old, at, stars);
        if (!count_stars(old, at))
            continue;
        keep(text, old, done, opening);
        keep(text, old, opening + stars, at);
        done = at += stars;
    }
    keep(text, old, done, old.size);
    buffer_add_text(text, "");
}

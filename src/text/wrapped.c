#include "text/wrapped.h"

#include "base/str.h"

enum { WIDEST_MARGIN = 120 };

size_t line_start(struct span text, size_t at, size_t limit)
{
    while (at > limit && text.data[at - 1] != '\n')
        at--;
    return at;
}

struct span rest_of_line(struct span text, size_t at)
{
    const struct span rest = span_from(text, at);
    const char *end = memchr(rest.data, '\n', rest.size);
    return span_upto(rest, end ? (size_t)(end - rest.data) : rest.size);
}

static size_t past_blanks(struct span text, size_t at)
{
    while (at < text.size && (text.data[at] == ' ' || text.data[at] == '\t'))
        at++;
    return at;
}

/* Such as "> " or a timestamp. It stops at a colon, where two messages may just start alike. */
static size_t shared_margin(struct span above, struct span below)
{
    size_t margin = 0;
    for (size_t i = 0; i < above.size && i < below.size && i < WIDEST_MARGIN; i++) {
        const char c = below.data[i];
        if (c != above.data[i] && !(is_digit(c) && is_digit(above.data[i])))
            break;
        if (c == ' ' && i && below.data[i - 1] == ':')
            break;
        margin = c == ' ' ? i + 1 : margin;
    }
    return margin;
}

size_t past_break(struct span text, size_t at)
{
    if (at >= text.size)
        return text.size;
    const struct span above = span_from(span_upto(text, at), line_start(text, at, 0));
    return past_blanks(text, at + 1 + shared_margin(above, span_from(text, at + 1)));
}

size_t match_wrapped(struct span text, size_t at, const char *words)
{
    for (; *words; words++) {
        if (*words != ' ' && at < text.size && text.data[at] == *words) {
            at++;
            continue;
        }
        const size_t next = past_blanks(text, at);
        const bool at_break = next == text.size || text.data[next] == '\n';
        if (*words == ' ' && !words[1])
            return next > at || at_break ? next : 0;
        if (*words != ' ' && !at_break)
            return 0;
        at = at_break ? past_break(text, next) : next;
        if (*words != ' ' && (at == text.size || text.data[at++] != *words))
            return 0;
    }
    return at;
}

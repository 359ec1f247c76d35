#include "text/wrapped.h"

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

size_t past_break(struct span text, size_t at)
{
    return at < text.size ? past_blanks(text, at + 1) : text.size;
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

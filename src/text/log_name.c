#include "text/log_name.h"

#include "abi/types.h"
#include "base/str.h"
#include "text/log_voice.h"
#include "text/spelling.h"
#include "text/wrapped.h"

enum joint { APART, JOINED, DOUBTFUL };

/* The name so far is in `scratch`, and may end in a piece of a word that is no part of it yet. */
struct joining {
    struct span text;
    struct buffer *scratch;
    size_t length; /* of the name */
    size_t end;    /* of the name, in the text */
    bool quoted;
};

static size_t offset_in(struct span text, struct span part)
{
    return part.size ? (size_t)(part.data - text.data) : text.size;
}

/* Where the line ends, if all that is left of it could be the start of "const", "::" or "[abi:". */
static bool reaches_break(struct span text, size_t at, size_t *end)
{
    while (at < text.size && (text.data[at] == ' ' || text.data[at] == '\t'))
        at++;
    while (at < text.size && (is_identifier_char(text.data[at]) || strchr(":[", text.data[at])))
        at++;
    while (at < text.size && (text.data[at] == ' ' || text.data[at] == '\t'))
        at++;
    *end = at;
    return at < text.size && text.data[at] == '\n';
}

static bool opens_message(struct span line)
{
    enum { LONGEST_LABEL = 512 };
    struct span word = {"", 0};
    line = span_upto(trim(line), LONGEST_LABEL);
    struct span rest = line;
    (void)next_field(&rest, " ", &word);
    /* "clang: error:" opens one, and "Shape' a.o:(.text+0x1):" does not. */
    const struct voice voice = voice_of(span_ends(word, ":") ? line : span_upto(line, word.size));
    return voice_opens(&voice) && !memchr(word.data, '\'', word.size);
}

static bool is_linkers(struct span line)
{
    const struct voice voice = voice_of(line);
    return voice_opens(&voice) || voice.topic == TOPIC_UNDEFINED;
}

/* The line may end within `words`. */
static bool may_start(struct span line, const char *words)
{
    return strncmp(line.data, words, span_upto(line, strlen(words)).size) == 0;
}

/* Whether a linker would put this right after a name. */
static bool ends_name(struct span tail)
{
    return tail.size &&
           (is_quote(tail.data[0]) || strchr(",@", tail.data[0]) || may_start(tail, "[--") ||
            may_start(tail, "(referenced") || opens_message(tail));
}

/* A name without quotes shows no end, so the next line must show that it is the rest. */
static enum joint judge_joint(const struct joining *joining, struct span joined, size_t added,
                              struct span next)
{
    const struct span before = span_upto(joined, joining->length);
    const struct span tail = trim(span_from(next, added));
    if (joining->quoted || !spelling_is_whole(before) || joined.data[before.size] == ' ' ||
        ends_name(tail) || span_contains(span_upto(next, added), "::") ||
        span_contains(span_upto(next, added), "<"))
        return JOINED;
    if (tail.size)
        return APART;
    const size_t after = offset_in(joining->text, next) + next.size;
    return spells_fundamental(joined) || !is_identifier_char(next.data[0]) ||
                   !spelling_is_whole(joined) ||
                   is_linkers(rest_of_line(joining->text, past_break(joining->text, after)))
               ? JOINED
               : DOUBTFUL;
}

static enum joint join_spelling(struct joining *joining)
{
    struct buffer *scratch = joining->scratch;
    size_t line_end = 0;
    if (!reaches_break(joining->text, joining->end, &line_end))
        return APART;
    const size_t start = past_break(joining->text, line_end);
    const struct span next = rest_of_line(joining->text, start);
    if (!next.size || opens_message(next))
        return APART;
    scratch->count = joining->length;
    buffer_add(scratch, joining->text.data + joining->end, line_end - joining->end);
    scratch->count = trim(buffer_span(scratch)).size;
    const struct span left = buffer_span(scratch);
    if (left.size && spelling_needs_space(left, next))
        buffer_add_text(scratch, " ");
    const size_t joint = scratch->count;
    buffer_add(scratch, next.data, next.size);
    const struct span joined =
        span_upto(buffer_span(scratch), spelling_length(buffer_span(scratch)));
    const enum joint verdict =
        joined.size > joint ? judge_joint(joining, joined, joined.size - joint, next) : APART;
    if (verdict == JOINED) {
        joining->length = joined.size;
        joining->end = start + joined.size - joint;
    }
    return verdict;
}

/* The scratch buffer holds a mangled name, without its lead. */
static bool is_mangled_type(struct buffer *scratch, size_t length)
{
    scratch->count = length;
    buffer_add_text(scratch, "");
    if (!length || scratch->failed)
        return false;
    if (fundamental_code(scratch->items, nullptr))
        return true;
    zti_error error;
    char *spelling = zti_demangle(scratch->items, 0, &error);
    scratch->failed = !spelling && error.status == ZTI_NO_MEMORY;
    free(spelling);
    return spelling != nullptr;
}

/* A mangled name shows its own end, but that template arguments or a tag may follow. */
static bool join_symbol(struct joining *joining)
{
    struct joining longer = *joining;
    bool whole = is_mangled_type(joining->scratch, joining->length);
    size_t line_end = 0;
    for (size_t i = 0; i < MOST_WRAPPED_LINES && reaches_break(longer.text, longer.end, &line_end);
         i++) {
        const size_t start = past_break(longer.text, line_end);
        const struct span next = span_from(longer.text, start);
        const size_t added = symbol_length(next);
        if (!added || span_starts(next, "_Z") || (whole && !i && !strchr("IB", next.data[0])))
            break;
        buffer_add(longer.scratch, next.data, added);
        longer.length += added;
        longer.end = start + added;
        if (is_mangled_type(longer.scratch, longer.length)) {
            *joining = longer;
            return true;
        }
    }
    /* The demangler may be older than the compiler, and a nested name ends so. */
    const struct span name = span_upto(buffer_span(joining->scratch), joining->length);
    return whole || (span_ends(name, "E") && longer.length == joining->length);
}

static bool join_lines(struct joining *joining)
{
    enum joint joint = JOINED;
    for (size_t i = 0; joint == JOINED && i < MOST_WRAPPED_LINES; i++)
        joint = join_spelling(joining);
    return joint == APART &&
           spelling_is_whole(span_upto(buffer_span(joining->scratch), joining->length));
}

/* Moves on to the quote that comes next, be it on the next line. French puts a space before it. */
static bool reach_quote(struct span text, struct mention *mention)
{
    size_t at = offset_in(text, mention->after);
    while (at < text.size && text.data[at] == ' ')
        at++;
    at = at < text.size && text.data[at] == '\n' ? past_break(text, at) : at;
    const bool found = at < text.size && is_quote(text.data[at]);
    mention->after = found ? span_from(text, at) : mention->after;
    return found;
}

bool take_wrapped_name(struct span text, struct mention *mention, bool quoted,
                       struct buffer *scratch)
{
    const struct span rest = mention->after;
    const size_t length = mention->spelled ? spelling_length(rest) : symbol_length(rest);
    struct joining joining = {text, scratch, length, offset_in(text, rest) + length, quoted};
    scratch->count = 0;
    buffer_add(scratch, rest.data, length);
    const bool whole = mention->spelled ? join_lines(&joining) : join_symbol(&joining);
    mention->name = span_upto(buffer_span(scratch), joining.length);
    mention->after = span_from(text, joining.end);
    mention_take_version(mention);
    const bool is_open = quoted && !reach_quote(text, mention);
    return whole && !span_starts(mention->after, "...") &&
           !(is_open && mention->spelled && !mention->version.size);
}

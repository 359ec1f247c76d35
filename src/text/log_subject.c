#include "text/log_subject.h"

#include "base/str.h"
#include "text/log_name.h"
#include "text/wrapped.h"

enum { MOST_LINES_ABOVE = 6, LONGEST_SEQUEL = 200 };

static struct span between(struct span text, size_t start, size_t end)
{
    return span_from(span_upto(text, end), start);
}

static bool is_letter(char c)
{
    return (c >= 'a' && c <= 'z') || (unsigned char)c >= 0x80;
}

/* From the first quote to the one that closes it. Empty if it is left open. */
static struct span quoted_in(struct span text)
{
    size_t start = 0;
    while (start < text.size && !is_quote(text.data[start]))
        start++;
    for (size_t end = start + 1; end < text.size; end++)
        if (is_quote(text.data[end]))
            return trim(between(text, start + 1, end));
    return span_of("");
}

static bool may_say_undefined(const struct voice *voice)
{
    return voice->tone != TONE_REMARK &&
           (voice->topic == TOPIC_UNDEFINED || (voice->topic == TOPIC_UNKNOWN && !voice->compiler));
}

struct span undefined_subject(struct span line, const struct voice *voice)
{
    const struct span apples_tail =
        voice->topic == TOPIC_REFERRER ? span_find(line, ", referenced from") : span_of("");
    if (!apples_tail.size &&
        (!may_say_undefined(voice) || (voice->topic != TOPIC_UNDEFINED && !voice->place)))
        return span_of("");
    const struct span rest = apples_tail.size ? span_upto(line, line.size - apples_tail.size)
                                              : span_from(line, voice->end);
    if (quoted_in(rest).size || apples_tail.size)
        return quoted_in(rest).size ? quoted_in(rest) : trim(rest);
    const struct span bare = span_starts(rest, " to ") ? span_from(rest, strlen(" to "))
                             : span_starts(rest, ": ") ? span_from(rest, strlen(": "))
                                                       : span_of("");
    const struct span name = trim(span_upto(bare, bare.size - span_find(bare, " [--").size));
    return name.size && !is_quote(name.data[0]) && !span_contains(name, ": ") &&
                   !span_ends(name, ":")
               ? name
               : span_of("");
}

static size_t count_quotes(struct span line)
{
    size_t count = 0;
    for (size_t i = 0; i < line.size; i++)
        count += is_quote(line.data[i]);
    return count;
}

/* Whether a message could go on after this line. */
static bool is_unfinished(struct span line)
{
    const struct voice voice = voice_of(line);
    line = trim(line);
    return line.size && !undefined_subject(line, &voice).size &&
           !(is_quote(line.data[line.size - 1]) && count_quotes(line) % 2 == 0);
}

static void find_quote(struct span text, size_t limit, size_t at, struct preamble *preamble)
{
    while (at > limit && is_space(text.data[at - 1]))
        at--;
    if (at == limit || !is_quote(text.data[at - 1]))
        return;
    const char quote = text.data[--at];
    const size_t quote_at = at;
    while (at > limit && is_space(text.data[at - 1]))
        at--;
    /* That of a string which has just ended, such as "'foo'" on the line above. */
    if (quote != PLAIN_QUOTE && at == quote_at && at > limit && is_space(text.data[at + 1]))
        return;
    preamble->quote = quote;
    preamble->in_prose = at > limit && is_letter(text.data[at - 1]);
}

bool ends_in_sentence(struct span piece)
{
    size_t words = 0;
    for (struct span word; next_field(&piece, " ", &word);) {
        size_t letters = word.size && word.data[0] >= 'A' && word.data[0] <= 'Z';
        while (letters < word.size && is_letter(word.data[letters]))
            letters++;
        /* Apple's nm -m says "weak external". */
        words = letters < word.size || span_is(word, "external") ? 0 : words + (word.size > 1);
    }
    return words >= 2;
}

struct preamble preamble_of(struct span text, size_t limit, const struct mention *mention)
{
    /* The quote that closes the name before. */
    limit += limit && limit < mention->start && is_quote(text.data[limit]);
    size_t start = line_start(text, mention->start, limit);
    struct preamble preamble = {voice_of(between(text, start, mention->start))};
    for (size_t i = 0; i < MOST_LINES_ABOVE && start > limit && !voice_opens(&preamble.voice);
         i++) {
        const size_t above = line_start(text, start - 1, limit);
        if (preamble.voice.warning || !is_unfinished(between(text, above, start - 1)))
            break;
        start = above;
        preamble.voice = voice_of(between(text, start, mention->start));
        preamble.borrowed = true;
    }
    find_quote(text, start, mention->start, &preamble);
    return preamble;
}

/* Part of "a.o:a.cc:vtable for A: ", ".text[_ZTV1A]+0x1" or "-Wl,-u,_ZTI1A". */
static bool is_embedded(struct span text, const struct mention *mention)
{
    const struct span before = span_upto(text, mention->start);
    const struct span after = mention->after;
    return span_ends(before, ":(") || span_ends(before, ",") || span_ends(before, "=") ||
           (span_ends(before, ":") && span_starts(trim(after), ":")) || span_starts(after, "[_") ||
           span_starts(after, "]") || span_starts(after, "+") || span_starts(after, "):");
}

/* What follows the name and its quote, up to the next message. */
static struct span sequel_of(const struct mention *mention, bool quoted)
{
    struct span rest = span_upto(mention->after, LONGEST_SEQUEL);
    rest = span_from(rest, quoted && rest.size && is_quote(rest.data[0]));
    const size_t apples_end = match_wrapped(rest, 0, ", referenced from");
    return apples_end ? span_upto(rest, apples_end) : rest_of_line(rest, 0);
}

/* One in an unknown encoding, or what stands for it where the encoding has none. */
static bool follows_foreign_quote(struct span before)
{
    return span_ends(before, " <<") ||
           (before.size && (unsigned char)before.data[before.size - 1] >= 0x80);
}

/* In any language. GNU ld goes on "; b.o: first defined here"; gold signs no undefined reference.
 */
static bool is_duplicate(const struct preamble *preamble, struct span sequel)
{
    const struct voice *voice = &preamble->voice;
    return span_contains(span_upto(trim(sequel), strlen(">>;")), ";") ||
           (span_ends(voice->program, "gold") && !preamble->borrowed && !voice->place &&
            !voice->line);
}

bool is_undefined(struct span text, const struct preamble *preamble, const struct mention *mention)
{
    const struct voice *voice = &preamble->voice;
    const struct span sequel = sequel_of(mention, preamble->quote);
    /* Apple's linkers put the name first, and its referrers on the lines below. */
    if (match_wrapped(sequel, 0, ", referenced from"))
        return true;
    if (is_embedded(text, mention) || !may_say_undefined(voice))
        return false;
    if (voice->topic == TOPIC_UNDEFINED)
        return true;
    /* The heading "in function `f':", in any language. */
    if (preamble->quote && span_is(trim(sequel), ":"))
        return false;
    if (is_duplicate(preamble, sequel))
        return false;
    const struct voice later = voice_of(sequel);
    if (!voice_opens(&later) && later.topic != TOPIC_UNKNOWN)
        return later.topic == TOPIC_UNDEFINED;
    if (follows_foreign_quote(span_upto(text, mention->start)))
        return true;
    /* "vtable for A in a.o" is one of Apple's referrers, whatever tool relays it. */
    if (!preamble->quote)
        return !preamble->borrowed &&
               (voice->place || (voice->tone == TONE_ERROR && !span_starts(sequel, " in ")));
    const bool word_follows = trim(sequel).size && is_letter(trim(sequel).data[0]);
    return voice_opens(voice) || voice->line ||
           (preamble->quote == PLAIN_QUOTE && (preamble->in_prose || word_follows));
}

#include "text/log_layout.h"

#include "base/str.h"
#include "text/log_ending.h"
#include "text/log_voice.h"
#include "text/mention.h"
#include "text/spelling.h"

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

/* The length of a word of a margin, with its space: ">", "#12", "[build]", "web |" or a time. */
static size_t margin_word(struct span text)
{
    struct span word = {"", 0};
    struct span rest = text;
    if (counter_length(text))
        return 0;
    if (span_starts(text, "[") && span_contains(text, "] "))
        return text.size - span_find(text, "] ").size + strlen("] ");
    if (!next_field(&rest, " ", &word) || word.size == text.size || span_is(word, ">>>"))
        return 0;
    size_t length = 0;
    while (length < word.size && strchr(">|#0123456789:.,+-/TZ", word.data[length]))
        length++;
    return length == word.size || span_starts(trim(rest), "| ") ? word.size + 1 : 0;
}

/* What a mailer or a build service has put before both lines. */
static size_t shared_margin(struct span line, struct span other)
{
    enum { WIDEST = 120 };
    size_t shared = 0;
    while (shared < line.size && shared < other.size && shared < WIDEST &&
           (line.data[shared] == other.data[shared] ||
            (is_digit(line.data[shared]) && is_digit(other.data[shared]))))
        shared++;
    size_t margin = 0;
    for (size_t word = 1; word; margin += word)
        word = margin_word(span_from(span_upto(line, shared), margin));
    return margin == 1 && line.data[0] == ' ' ? 0 : margin;
}

/* In place: each line ends in a break, and is read before anything is written over it. */
static void drop_margins(struct buffer *text)
{
    struct span rest = buffer_span(text);
    struct span line = {"", 0};
    size_t above = 0;
    text->count = 0;
    for (bool more = next_line(&rest, &line); more;) {
        struct span next = {"", 0};
        more = next_line(&rest, &next);
        const size_t below = shared_margin(line, next);
        line = span_from(line, above > below ? above : below);
        memmove(text->items + text->count, line.data, line.size);
        text->count += line.size;
        text->items[text->count++] = '\n';
        above = below;
        line = next;
    }
    buffer_add_text(text, ""); /* the NUL, at the new end */
}

/* Two messages may well be equally long. */
static bool starts_anew(struct span above, struct span below)
{
    enum { CLEAR_MARGIN = 7 };
    const struct voice voice = voice_of(below);
    return voice.linker || voice.tone != TONE_NONE || voice.failure ||
           span_starts(trim(below), ">>> ") || span_contains(below, " >>> ") ||
           margin_word(trim(below)) >= CLEAR_MARGIN || counter_length(below) ||
           (plainly_complains(below) && voice_of(above).tone == TONE_REMARK) ||
           (voice.topic == TOPIC_UNDEFINED && voice_of(above).topic == TOPIC_UNDEFINED);
}

/* Where a space may have been dropped at the break, the break can stand in for it. */
static bool may_part_words(struct span above, struct span below)
{
    struct mention mention;
    return span_ends(above, ":") || span_ends(above, " for") || span_ends(above, "  ") ||
           spelling_needs_space(above, below) || (find_lead(below, 0, &mention) && !mention.start);
}

static void add_unfolded(struct buffer *out, struct span text, struct fold fold)
{
    struct span above = {"", 0};
    for (struct span line; next_line(&text, &line); above = line) {
        const struct span rest = span_from(line, shared_margin(line, above));
        if (width_of(above, fold.measure) == fold.width && !may_part_words(above, rest) &&
            !starts_anew(above, rest)) {
            buffer_add(out, rest.data, rest.size);
        } else {
            buffer_add_text(out, "\n");
            buffer_add(out, line.data, line.size);
        }
    }
    buffer_add_text(out, "\n");
}

void undo_layout(struct buffer *text)
{
    struct fold fold;
    if (!text->failed && find_fold(buffer_span(text), &fold)) {
        struct buffer unfolded = {};
        add_unfolded(&unfolded, buffer_span(text), fold);
        free(text->items);
        *text = unfolded;
    }
    if (!text->failed)
        drop_margins(text);
}

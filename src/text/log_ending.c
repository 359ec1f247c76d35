#include "text/log_ending.h"

#include "base/str.h"
#include "text/list_row.h"
#include "text/log_voice.h"
#include "text/text.h"
#include "text/wrapped.h"

enum { LAST_LINES = 20, WORD_SIZE = 16 };

/* Lines that start so are a configure script's probes, or a shell's trace. */
#define PROBES "-- + checking"
#define FAILED "failed failure failures fail aborted err"
/* These may also be what a target or a file is called. */
#define ERRORS "error errors error(s fatal"
#define STEPS "building built compiling linking generating installing creating"
#define SUCCESS "succeeded success successful successfully passed"
#define NONE "0 no without expected"

struct word {
    char text[WORD_SIZE]; /* in small letters, without punctuation round it; "" if it is long */
    bool is_option;
    bool ends_clause;
};

/* What the words of one line add up to. */
struct wording {
    bool complains;
    bool goes_on;
};

static bool next_word(struct span *rest, struct word *word)
{
    struct span field = {"", 0};
    const bool found = next_field(rest, " \t", &field);
    *word = (struct word){.is_option = span_starts(field, "-") && field.size > 1,
                          .ends_clause = span_ends(field, ",") || span_ends(field, ";")};
    while (field.size && strchr("[(*", field.data[0]))
        field = span_from(field, 1);
    while (field.size && strchr("])*.,;:!", field.data[field.size - 1]))
        field.size--;
    for (size_t i = 0; field.size < WORD_SIZE && i < field.size; i++)
        word->text[i] = small_letter(field.data[i]);
    return found;
}

static bool is_among(const char *words, const struct word *word)
{
    return word->text[0] && has_word(words, word->text);
}

/* "0 errors", "0 tests failed", "Failures: 0" */
static bool counts_none(const struct word before[2], const struct word *word, struct span rest)
{
    struct word after;
    (void)next_word(&rest, &after);
    return is_among(NONE, &before[0]) ||
           (is_among(NONE, &before[1]) && is_among("test tests", &before[0])) ||
           (is_among("0", &after) && !word->ends_clause);
}

/* "exit status 1", "exited with code 2" */
static bool is_bad_status(const struct word before[2], const struct word *word)
{
    return is_among("code status", &before[0]) && is_among("exit with", &before[1]) &&
           is_digit(word->text[0]) && word->text[0] != '0';
}

static struct wording wording_of(struct span line)
{
    struct wording wording = {};
    struct word before[2] = {};
    bool is_step = false;
    for (struct word word; next_word(&line, &word); before[1] = before[0], before[0] = word) {
        if (is_among("ignored ignoring", &word))
            return (struct wording){};
        if (is_among(FAILED, &word) || (is_among(ERRORS, &word) && !is_step))
            wording.complains |= !before[0].is_option && !counts_none(before, &word, line);
        wording.complains |= is_bad_status(before, &word);
        is_step |= is_among(STEPS, &word);
        wording.goes_on |= is_step || is_among(SUCCESS, &word);
    }
    return wording;
}

bool plainly_complains(struct span line)
{
    return wording_of(line).complains;
}

static bool is_probe(struct span line)
{
    struct word first;
    return next_word(&line, &first) && is_among(PROBES, &first);
}

/* A diagnostic has said what it is already, and may quote anything. */
static bool is_diagnostic(struct span line)
{
    const struct voice voice = voice_of(line);
    return voice.tone == TONE_REMARK || voice.line || voice.topic != TOPIC_UNKNOWN ||
           is_heading(line);
}

struct span final_complaint(struct span text)
{
    struct span below = {"", 0};
    for (size_t i = 0; i < LAST_LINES && (text = trim(text)).size; i++) {
        const size_t start = line_start(text, text.size, 0);
        const struct span line = trim(span_from(text, start));
        if (!is_excerpt(line, below) && !is_nm_row(line) && !is_diagnostic(line)) {
            const struct wording wording =
                is_probe(line) ? (struct wording){.goes_on = true} : wording_of(line);
            if (wording.complains)
                return line;
            if (wording.goes_on)
                break;
        }
        below = line;
        text = span_upto(text, start);
    }
    return span_of("");
}

#include "text/log_ending.h"

#include "base/str.h"
#include "text/list_row.h"
#include "text/log_voice.h"
#include "text/text.h"
#include "text/wrapped.h"

enum { LAST_LINES = 20, WORD_SIZE = 16, NAME_SIZE = 64 };

/* Lines that start so are a configure script's probes. */
#define PROBES "-- checking"
#define FAILED "failed failure failures fail aborted err"
/* These may also be what a target or a file is called. */
#define ERRORS "error errors error(s fatal"
#define STEPS "building built compiling linking generating installing creating"
#define SUCCESS "succeeded success successful successfully passed"
#define WHOLES "build job tests finished"
#define COMPILERS "*cc* *++* *clang* *fortran* ld ld.* *-ld"
/* log_failure.c knows how these fail. */
#define BUILD_TOOLS "make make[[]* gmake gmake[[]* ninja " SHELLS
#define PLAIN_COMMANDS "ar ranlib strip rm mv cp ln cd mkdir make gmake ninja cmake"
#define NONE "0 no without expected"
#define WARNINGS "warning warnings warning(s"
#define SILENT_RULES "CC CXX CCLD CXXLD AR"

struct word {
    char text[WORD_SIZE]; /* in small letters, without punctuation round it; "" if it is long */
    bool is_option;
    bool ends_clause;
};

/* What the words of one line add up to. */
struct wording {
    bool complains;
    bool goes_on;
    bool is_benign; /* it counts no errors, ignores them, or speaks of a warning or a success */
    bool succeeds;  /* so that no earlier line matters */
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
static bool is_status(const struct word before[2], const struct word *word)
{
    return is_among("code status", &before[0]) && is_among("exit with", &before[1]) &&
           is_digit(word->text[0]);
}

/* "not successful", "0 tests passed" */
static bool is_denied(const struct word before[2])
{
    return is_among("0 no not", &before[0]) || is_among("0 no not", &before[1]);
}

static bool is_count(const struct word *word)
{
    return is_digit(word->text[0]) && word->text[0] != '0' &&
           !word->text[strspn(word->text, "0123456789")];
}

static struct wording wording_of(struct span line)
{
    struct wording wording = {};
    struct word before[2] = {};
    bool is_step = false;
    bool ignores = false;
    bool says_failed = false;
    bool warns = false;
    bool counts_others = false; /* than warnings */
    for (struct word word; next_word(&line, &word); before[1] = before[0], before[0] = word) {
        ignores |= is_among("ignored ignoring", &word);
        says_failed |= is_among(FAILED, &word);
        if (is_among(FAILED, &word) || (is_among(ERRORS, &word) && !is_step)) {
            wording.complains |= !before[0].is_option && !counts_none(before, &word, line);
            wording.is_benign |= counts_none(before, &word, line);
        }
        if (is_status(before, &word))
            *(word.text[0] == '0' ? &wording.is_benign : &wording.complains) = true;
        warns |= is_among(WARNINGS, &word);
        counts_others |= is_count(&before[0]) && !is_among(WARNINGS, &word);
        is_step |= is_among(STEPS, &word);
        wording.goes_on |= is_step;
        if (is_among(SUCCESS, &word) && !is_denied(before)) {
            wording.goes_on = wording.is_benign = true;
            wording.succeeds |= is_among(WHOLES, &before[0]) || is_among("build", &before[1]);
        }
    }
    wording.is_benign |= warns && !counts_others;
    return ignores ? (struct wording){.is_benign = !says_failed} : wording;
}

bool plainly_complains(struct span line)
{
    return wording_of(line).complains;
}

static bool is_probe(struct span line)
{
    struct word first;
    struct span rest = line;
    /* CMake starts its other lines so too, and gives a probe's result after a dash. */
    return next_word(&rest, &first) && is_among(PROBES, &first) &&
           (!span_starts(line, "--") || span_contains(line, " - ") || !plainly_complains(line));
}

/* A diagnostic has said what it is already, and may quote anything. */
static bool is_diagnostic(struct span line)
{
    const struct voice voice = voice_of(line);
    return voice.tone == TONE_REMARK || voice.compiler || voice.topic != TOPIC_UNKNOWN ||
           is_heading(line);
}

/* Not a rule, nor the caret under an excerpt. */
static bool has_letter(struct span line)
{
    size_t at = 0;
    while (at < line.size && strchr(" ^~|=-*", line.data[at]))
        at++;
    return at < line.size;
}

size_t counter_length(struct span line)
{
    size_t at = 1;
    size_t marks = 0;
    for (; at < line.size && line.data[at] && strchr("0123456789 /%", line.data[at]); at++)
        marks += line.data[at] == '/' || line.data[at] == '%';
    return span_starts(line, "[") && marks == 1 && span_starts(span_from(line, at), "]") ? at + 1
                                                                                         : 0;
}

/* As make, Ninja, CMake or libtool echoes it, or as Automake abbreviates it. */
static bool is_command(struct span line)
{
    static const char *const leads[] = {
        ": &&", "libtool: link:", "libtool: compile:", "Run Build Command(s):"};
    line = trim(span_from(line, counter_length(line)));
    for (size_t i = 0; i < COUNT_OF(leads); i++)
        line = span_starts(line, leads[i]) ? trim(span_from(line, strlen(leads[i]))) : line;
    struct span rest = line;
    struct span first = line;
    char name[NAME_SIZE];
    (void)next_field(&rest, " \t", &first);
    return !span_contains(line, ": ") && copy_text(name, sizeof name, last_component(first)) &&
           (has_word(PLAIN_COMMANDS, name) ||
            (has_word(SILENT_RULES, name) && !span_contains(trim(rest), " ")) ||
            (matches_any(COMPILERS, name) && span_contains(line, " -")));
}

/* Where a diagnostic is: "In file included from a.h:3,", or "a.cc: At global scope:". */
static bool is_context(struct span line)
{
    const bool has_number = line.size > 2 && is_digit(line.data[line.size - 2]);
    return (span_ends(line, ":") &&
            (span_contains(line, ": In ") || span_contains(line, ": At "))) ||
           (has_number && span_contains(line, "from ") && strchr(",:", line.data[line.size - 1]));
}

/* A shell's trace may be of a step, or of what a failure sets off. */
static struct wording meaning_of(struct span line)
{
    if (span_starts(line, "+ "))
        return (struct wording){.goes_on = true, .is_benign = true};
    if (is_probe(line))
        return (struct wording){.succeeds = true};
    struct wording wording = wording_of(line);
    /* A step without a count may be the start of a complaint. */
    wording.succeeds |= wording.goes_on && counter_length(line);
    wording.is_benign |= !has_letter(line) || is_command(line) || is_said_by(line, BUILD_TOOLS) ||
                         span_starts(line, "Change Dir: ");
    return wording;
}

struct log_ending read_log_ending(struct span text)
{
    struct log_ending ending = {span_of(""), span_of("")};
    struct span below = {"", 0};
    bool has_gone_on = false;
    for (size_t i = 0; !(has_gone_on && ending.unknown.size) && (text = trim(text)).size; i++) {
        const size_t start = line_start(text, text.size, 0);
        const struct span line = trim(span_from(text, start));
        /* Among all of a build's commands, some file is likely to be called "error". */
        if (!(i >= LAST_LINES && is_command(line)) && !is_excerpt(line, below) &&
            !is_nm_row(line) && !is_diagnostic(line) && !is_context(line)) {
            const struct wording wording = meaning_of(line);
            if (wording.complains && !has_gone_on)
                return (struct log_ending){line, line};
            if (wording.succeeds && !wording.complains)
                break;
            has_gone_on |= wording.goes_on;
            if (!ending.unknown.size && (wording.complains || !wording.is_benign))
                ending.unknown = line;
        }
        below = line;
        text = span_upto(text, start);
    }
    return ending;
}

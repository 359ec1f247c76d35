#include "toolchain/question.h"

#include "base/process.h"
#include "base/scratch.h"
#include "base/str.h"
#include "text/text.h"

enum { LONG_LINE = 100 << 10 }; /* beyond this many bytes, the words may not fit in a command */

/* Runs the line, less what `leave_out` picks, with the words of `extra` after it. */
static bool run(const struct question *question, bool (*leave_out)(struct argument),
                const char *extra, struct outcome *outcome, zti_error *error)
{
    const struct process_setup setup = {PROCESS_ONE_STREAM, .signal = question->signal};
    string_vec words = {};
    *outcome = (struct outcome){};
    const bool ok = compiler_line_copy(question->line, leave_out, &words, error) &&
                    command_split(question->arena, span_of(extra), &words, error) &&
                    process_run(&words, setup, outcome, error);
    free(words.items);
    return ok;
}

static bool complain(struct span output, zti_error *error)
{
    struct span rest = span_contains(output, "error") ? span_find(output, "error") : output;
    struct span line = span_of("");
    next_line(&rest, &line);
    return bad_input(error, "it failed: %.*s", (int)span_upto(line, 500).size, line.data);
}

static bool is_link_command(struct span line)
{
    const bool is_command = span_starts(line, " ") || span_starts(line, "ld.lld ") ||
                            span_starts(line, "zig ld ") || span_starts(line, "lld-link ");
    return is_command && span_contains(line, QUESTION_MARKER) && !span_contains(line, " -cc1 ");
}

/* Gives the first link command; with several of Apple's architectures there is one for each. */
static struct span read_output(struct arena *arena, struct span output, struct answer *answer)
{
    struct span link = span_of("");
    for (struct span line; next_line(&output, &line);) {
        if (span_starts(line, "Target: "))
            answer->triple =
                arena_copy_n(arena, line.data + strlen("Target: "), line.size - strlen("Target: "));
        else if (is_link_command(line))
            link = link.size ? link : line;
        else if (span_starts(line, "gcc version "))
            answer->family = SET_GCC;
        else if (span_contains(line, "clang version "))
            answer->family = SET_CLANG;
    }
    return link;
}

static bool read_answer(struct arena *arena, const struct outcome *outcome, struct answer *answer,
                        zti_error *error)
{
    const struct span output = buffer_span(&outcome->messages);
    const struct span link = read_output(arena, output, answer);
    if (!link.size)
        return outcome->exit_code ? complain(output, error)
                                  : bad_input(error, "it printed no link command; is it GCC or "
                                                     "Clang, without -c?");
    answer->uses_lld = span_contains(link, "ld.lld") || span_contains(link, "-fuse-ld=lld") ||
                       span_starts(link, "lld-link ");
    string_vec words = {};
    const bool ok = command_split(arena, link, &words, error) &&
                    command_expand(arena, (zti_strings){words.items + 1, words.count - 1},
                                   &answer->linker_words, error);
    free(words.items);
    return ok;
}

static bool is_binary(struct argument argument)
{
    return is_operand(argument) && matches_any("*.o *.obj *.a *.so *.so.*", argument.word);
}

static bool is_long(const struct compiler_line *line)
{
    size_t size = 0;
    for (size_t i = 0; i < line->arguments.count; i++)
        size += strlen(line->arguments.items[i].word) + 1;
    return size > LONG_LINE;
}

/* The files of a long line are kept out of the question, and put first in the answer. */
static bool add_binaries(const struct compiler_line *line, string_vec *words, zti_error *error)
{
    bool ok = true;
    for (size_t i = 0; ok && i < line->arguments.count; i++)
        if (is_binary(line->arguments.items[i]))
            ok = COMMAND_ADD(words, error, line->arguments.items[i].word);
    return ok;
}

/* -w, since a flag that this question has no use for would fail it under -Werror. */
static bool ask_for_commands(const struct question *question, struct answer *answer,
                             zti_error *error)
{
    const bool leaves_out = is_long(question->line);
    struct outcome outcome = {};
    const bool ok = (!leaves_out || add_binaries(question->line, &answer->linker_words, error)) &&
                    run(question, leaves_out ? is_binary : nullptr, "-### -w -l" QUESTION_MARKER,
                        &outcome, error) &&
                    (!outcome.exit_code || complain(buffer_span(&outcome.messages), error)) &&
                    read_answer(question->arena, &outcome, answer, error);
    outcome_free(&outcome);
    return ok;
}

static bool is_source_or_output(struct argument argument)
{
    return is_operand(argument) ? !is_binary(argument) : matches_any("-o* -x* -M*", argument.word);
}

/* zig leaves -### to Clang, which describes a link that zig never makes. So it really links. */
static bool watch_a_link(const struct question *question, struct answer *answer, zti_error *error)
{
    struct arena *arena = question->arena;
    struct scratch scratch = {};
    struct outcome outcome = {};
    const char *source = scratch_write(&scratch, arena, "empty.cc", span_of(""), error);
    const bool ok =
        source &&
        run(question, is_source_or_output,
            arena_format(arena, "-v %s -o %s/" QUESTION_MARKER, command_quote(arena, source),
                         command_quote(arena, scratch.folder)),
            &outcome, error) &&
        read_answer(arena, &outcome, answer, error);
    outcome_free(&outcome);
    scratch_remove(&scratch);
    return ok;
}

static const char *ask_for_word(const struct question *question, bool (*leave_out)(struct argument),
                                const char *extra, zti_error *error)
{
    struct outcome outcome;
    const bool ok = run(question, leave_out, extra, &outcome, error) &&
                    (!outcome.exit_code || complain(buffer_span(&outcome.messages), error));
    struct span rest = trim(buffer_span(&outcome.messages));
    struct span last = rest;
    while (rest.size)
        next_line(&rest, &last);
    const char *word = ok ? arena_copy_n(question->arena, last.data, last.size) : nullptr;
    outcome_free(&outcome);
    return word;
}

static bool is_any(struct argument)
{
    return true;
}

/* Emscripten ignores -###, or crashes on it. Its runtime is none that zti reads. */
static bool ask_emscripten(const struct question *question, struct answer *answer, zti_error *error)
{
    answer->family = SET_CLANG;
    answer->triple = ask_for_word(question, is_any, "-dumpmachine", error);
    return answer->triple &&
           compiler_line_for_linker(question->line, question->arena, &answer->linker_words, error);
}

static bool is_architecture_or_particular(struct argument argument)
{
    return equal(argument.word, "-arch") || is_particular(argument);
}

const char *ask_apple_triple(const struct question *question, const char *architecture,
                             zti_error *error)
{
    struct arena *arena = question->arena;
    return ask_for_word(question, is_architecture_or_particular,
                        arena_format(arena, "-w -print-effective-triple -arch %s",
                                     command_quote(arena, architecture)),
                        error);
}

/* "Target:" has neither the architecture nor the version that flags and the SDK choose. */
static bool refine_apple_triple(const struct question *question, struct answer *answer,
                                zti_error *error)
{
    const string_vec *words = &answer->linker_words;
    for (size_t i = 0; answer->family == SET_CLANG && i + 1 < words->count; i++)
        if (equal(words->items[i], "-arch"))
            return (answer->triple = ask_apple_triple(question, words->items[i + 1], error));
    return true;
}

bool ask_compiler(const struct question *question, struct answer *answer, zti_error *error)
{
    const struct compiler_line *line = question->line;
    *answer = (struct answer){.family = SET_ALL};
    if (line->is_linker)
        return compiler_line_for_linker(line, question->arena, &answer->linker_words, error);
    if (program_matches(line, "em++ emcc em++.py emcc.py"))
        return ask_emscripten(question, answer, error);
    if (program_matches(line, "zig zig[-_c]* *-zig *-zig-*"))
        return watch_a_link(question, answer, error);
    return ask_for_commands(question, answer, error) &&
           refine_apple_triple(question, answer, error);
}

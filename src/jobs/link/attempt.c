#include "jobs/link/attempt.h"

#include "base/path.h"
#include "base/str.h"
#include "jobs/link/scratch_names.h"
#include "text/text.h"

#include <errno.h>
#include <unistd.h>

static bool run(struct link_job *job, const string_vec *words, unsigned flags,
                struct outcome *outcome, zti_error *error)
{
    if (is_interrupted(job))
        return bad_input(error, "interrupted");
    return process_run(words, (struct process_setup){flags, job->saved_input, job->options->signal},
                       outcome, error);
}

/*
 * What is added comes first: no -x applies to it there, and it is ahead of any runtime. The rest is
 * as it was given, since the contents of a response file may not fit in a command.
 */
static bool run_link(struct link_job *job, zti_strings after, unsigned flags,
                     struct outcome *outcome, zti_error *error)
{
    const zti_strings given = job->options->command;
    const size_t first = job->line.program.count;
    size_t end = first; /* of the options: Clang takes all that follows -- for files */
    while (end < given.count && !equal(given.items[end], "--"))
        end++;
    string_vec words = {};
    *outcome = (struct outcome){};
    const bool ok = command_add(&words, given.items, first, error) &&
                    command_add(&words, job->added.items, job->added.count, error) &&
                    command_add(&words, given.items + first, end - first, error) &&
                    command_add(&words, after.items, after.count, error) &&
                    command_add(&words, given.items + end, given.count - end, error) &&
                    arena_ok(job->arena, error) && run(job, &words, flags, outcome, error);
    free(words.items);
    return ok;
}

/* A signal must end the wait for a terminal that says nothing. */
static bool save_input(struct link_job *job, zti_error *error)
{
    if (!job->line.reads_stdin || job->saved_input)
        return true;
    struct buffer input = {};
    char bytes[16 << 10];
    ssize_t size = 0;
    while (!is_interrupted(job) && !input.failed &&
           ((size = read(STDIN_FILENO, bytes, sizeof bytes)) > 0 || (size < 0 && errno == EINTR)))
        buffer_add(&input, bytes, size < 0 ? 0 : (size_t)size);
    if ((size >= 0 || fail_errno(error, ZTI_BAD_INPUT, "standard input")) &&
        (!input.failed || no_memory(error)))
        job->saved_input =
            scratch_write(&job->scratch, job->arena, "input", buffer_span(&input), error);
    free(input.items);
    return job->saved_input != nullptr;
}

bool attempt_link(struct link_job *job, struct outcome *outcome, zti_error *error)
{
    *outcome = (struct outcome){};
    return save_input(job, error) &&
           run_link(job, (zti_strings){}, PROCESS_AS_USER, outcome, error) &&
           (outcome->exit_code || hide_scratch_in_depfile(job, error));
}

bool attempt_with(struct link_job *job, zti_strings after, struct outcome *outcome,
                  zti_error *error)
{
    return run_link(job, after, 0, outcome, error);
}

void discard_output(const struct link_job *job)
{
    if (is_regular_file(job->line.output))
        (void)unlink(job->line.output);
}

const char *first_error(struct arena *arena, const struct outcome *outcome)
{
    struct span rest = buffer_span(&outcome->messages);
    struct span best = span_of("");
    for (struct span line; next_line(&rest, &line);) {
        if (span_contains(line, "collect2") || span_contains(line, "linker command failed"))
            continue;
        best = line.size ? line : best;
        if (span_contains(line, "error") || span_contains(line, "undefined"))
            break;
    }
    best = span_upto(best, 500);
    return arena_copy_n(arena, best.data, best.size);
}

bool run_compiler(struct link_job *job, const string_vec *words, zti_error *error)
{
    string_vec command = {};
    struct outcome outcome = {};
    const bool ok =
        compiler_line_copy(&job->line, is_particular, &command, error) &&
        COMMAND_ADD(&command, error, "-w") &&
        command_add(&command, words->items, words->count, error) && arena_ok(job->arena, error) &&
        run(job, &command, PROCESS_ONE_STREAM, &outcome, error) &&
        (!outcome.exit_code ||
         bad_input(error, "%s failed: %s", job->driver.command, first_error(job->arena, &outcome)));
    outcome_free(&outcome);
    free(command.items);
    return ok;
}

#include "jobs/link/job.h"

#include "base/path.h"
#include "base/str.h"

#include <sys/stat.h>

static void complete_output_name(struct link_job *job)
{
    const char *ending = job->driver.linker->program_ending;
    const char *stem = equal(job->line.output, "a.out") ? "a" : job->line.output;
    if (ending && !job->line.is_output_exact && !strchr(path_base(stem), '.'))
        job->line.output = arena_format(job->arena, "%s%s", stem, ending);
}

bool ask_driver(struct link_job *job, zti_error *error)
{
    if (job->has_driver)
        return true;
    driver_free(&job->driver);
    job->has_driver =
        driver_ask_line(&job->driver, job->arena, &job->line, job->options->signal, error);
    if (job->has_driver)
        complete_output_name(job);
    return job->has_driver ||
           fail_in(error,
                   arena_format(job->arena, "cannot ask the compiler '%s'", job->driver.command));
}

static bool is_input_or_output(struct argument argument)
{
    const char *value = argument.value ? argument.value : argument.word + 2;
    if (is_operand(argument))
        return !is_runtime_name(argument.word);
    if (starts_with(argument.word, "-l"))
        return !is_runtime_option(value);
    return matches_any("-o* --output* -x* -M*", argument.word);
}

const char *command_as_cxx(struct link_job *job)
{
    string_vec words = {};
    job->arena->failed |= !compiler_line_copy(&job->line, is_input_or_output, &words, nullptr);
    const char *command = command_join(job->arena, &words);
    free(words.items);
    return command;
}

static bool is_pipe(const char *word)
{
    struct stat status;
    return word && (strstr(word, "/dev/fd/") || strstr(word, "/proc/self/fd/") ||
                    (!starts_with(word, "/dev/std") && stat(word, &status) == 0 &&
                     S_ISFIFO(status.st_mode)));
}

bool can_repeat(const struct link_job *job)
{
    for (size_t i = 0; i < job->line.arguments.count; i++)
        if (is_pipe(job->line.arguments.items[i].word) ||
            is_pipe(job->line.arguments.items[i].value))
            return false;
    return true;
}

bool has_private_runtime(const struct driver *driver)
{
    for (size_t i = 0; i < driver->runtimes.count; i++)
        if (!ends_with(driver->runtimes.items[i], ".a"))
            return false;
    return true;
}

bool leaves_runtime_to_program(const struct link_job *job)
{
    return job->line.is_shared && job->driver.linker->shared_ending &&
           !job->driver.runtimes.count && !job->driver.not_found;
}

bool compares_addresses(const struct driver *driver)
{
    bool has_one = driver->not_found && matches_any("libc++*", driver->not_found);
    for (size_t i = 0; i < driver->runtimes.count; i++)
        has_one |= matches_any("libc++* libcxxrt*", path_base(driver->runtimes.items[i]));
    return has_one && driver->linker->shared_ending;
}

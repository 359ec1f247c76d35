#include "jobs/link/explain_failure.h"

#include "base/str.h"
#include "jobs/audit/real_link.h"
#include "jobs/link/scratch_names.h"
#include "jobs/link/trace.h"
#include "text/text.h"

static bool explain_probe(struct link_job *job, const struct probe_result *probe,
                          const struct driver *driver, bool would_mend, zti_error *error)
{
    struct trace trace = {};
    const size_t first_finding = job->report->findings.count;
    const char *log = scratch_write(&job->scratch, job->arena, "log", probe->log, error);
    bool ok = log && trace_read(&trace, job->arena, buffer_span(&probe->outcome.output),
                                &driver->link, error);
    const struct real_link link = {
        .files = strings_of(&trace.files),
        .runtimes = strings_of(&driver->runtimes),
        .taken = strings_of(&trace.taken),
        .log = log,
        .directories = strings_of(&driver->own_directories),
        .sysroot = driver->sysroot,
        .triple = driver->is_triple_exact ? driver->triple : nullptr,
        .read_flags = job->options->read_flags,
        .mending = would_mend,
    };
    ok = ok && explain_real_link(&link, job->report, error);
    if (ok)
        hide_scratch_in_findings(job, first_finding);
    trace_free(&trace);
    return ok;
}

static bool names_rules_file(const struct compiler_line *line)
{
    for (size_t i = 0; i < line->arguments.count; i++)
        if (starts_with(line->arguments.items[i].word, "-MF"))
            return true;
    return false;
}

/*
 * The objects of a command that also compiles are gone. So it is run again to keep them, without
 * LTO so that they can be read, and the driver is asked where they are.
 */
static bool explain_keeping_objects(struct link_job *job, const struct probe_result *probe,
                                    bool would_mend, zti_error *error)
{
    const char *output = scratch_path(&job->scratch, job->arena, KEPT_OUTPUT, error);
    const char *const keeping[] = {"-fno-lto", "-save-temps=obj", "-o", output, "-MF", "/dev/null"};
    /* The user's rules for make must not come to name that output. */
    const size_t count = COUNT_OF(keeping) - (names_rules_file(&job->line) ? 0 : 2);
    const zti_strings given = job->options->command;
    struct outcome outcome = {};
    struct compiler_line line = {};
    struct driver driver = {};
    string_vec words = {};
    const bool ok = job->scratch.folder && arena_ok(job->arena, error) &&
                    attempt_with(job, (zti_strings){keeping, count}, &outcome, error) &&
                    command_add(&words, given.items, given.count, error) &&
                    command_add(&words, keeping, count, error) &&
                    compiler_line_read(&line, job->arena, strings_of(&words), error) &&
                    driver_ask_line(&driver, job->arena, &line, job->options->signal, error) &&
                    explain_probe(job, probe, &driver, would_mend, error);
    driver_free(&driver);
    compiler_line_free(&line);
    free(words.items);
    outcome_free(&outcome);
    return ok;
}

bool explain_failed_link(struct link_job *job, const struct probe_result *probe, bool would_mend,
                         zti_error *error)
{
    if (would_mend && !probe->lacks_others)
        return true;
    return job->has_driver && job->line.compiles
               ? explain_keeping_objects(job, probe, would_mend, error)
               : explain_probe(job, probe, &job->driver, would_mend, error);
}

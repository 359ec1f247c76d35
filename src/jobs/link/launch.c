/* zti_launch_link: try the link as it is; mend it if it lacks only fundamental type_info. */
#include "abi/spell.h"
#include "base/source.h"
#include "jobs/link/check_output.h"
#include "jobs/link/explain_failure.h"
#include "jobs/link/mend.h"
#include "jobs/link/requested_support.h"
#include "text/text.h"

enum { EXIT_TROUBLE = 2 };

struct launch {
    zti_launch view; /* first, so that the public pointer converts back */
    struct outcome outcome;
    string_vec mended;
    zti_report *report;
};

static bool note_mended(struct launch *launch, struct link_job *job, const struct type_set *types,
                        const struct mending *mending, zti_error *error)
{
    launch->view.caveat = mending->caveat ? mending->caveat : launch->view.caveat;
    for (size_t i = 0; i < types->codes.list.count; i++) {
        const char *code = arena_copy(job->arena, types->codes.list.items[i]);
        if (!VEC_PUSH(&launch->mended, spell_type(job->arena, nullptr, code)))
            return no_memory(error);
    }
    return true;
}

/* A command that zti cannot run again, or ask, is explained from its messages alone. */
static bool prepare_to_repeat(struct link_job *job, zti_error *error)
{
    zti_error cause;
    job->has_driver = (can_repeat(job) ||
                       bad_input(&cause, "the link reads a pipe, so it cannot be made again")) &&
                      ask_driver(job, &cause);
    job->why_no_driver = job->has_driver ? nullptr : arena_copy(job->arena, cause.message);
    return job->has_driver || cause.status != ZTI_NO_MEMORY || no_memory(error);
}

static bool explain_failure(struct link_job *job, const struct probe_result *probe,
                            const struct mending *mending, zti_error *error)
{
    const bool would_mend = !job->options->no_mend && job->driver.runtimes.count && job->has_driver;
    if (job->why_no_driver)
        report_add_failure(job->report, job->why_no_driver);
    if (!explain_failed_link(job, probe, would_mend, error))
        return false;
    if (would_mend && !mending->is_explained)
        report_gap(job, &probe->types,
                   (zti_finding){
                       .severity = ZTI_NOTE,
                       .message = mending->error ? SAY(job->report,
                                                       "the runtime lacks it, but with it added "
                                                       "the link still fails: %s",
                                                       mending->error)
                                                 : "the runtime lacks it",
                       .cure = "cure the other errors, and zti link will add it",
                   });
    return true;
}

static bool after_failure(struct launch *launch, struct link_job *job, zti_error *error)
{
    if (!may_concern_rtti(buffer_span(&job->outcome.messages)))
        return true;
    struct probe_result probe = {};
    struct mending mending = {};
    bool ok = prepare_to_repeat(job, error) && probe_link(job, &probe, error);
    const bool lacks_types = probe.types.codes.list.count != 0;
    if (ok && lacks_types && !probe.lacks_others && job->has_driver && !job->options->no_mend)
        ok = mend(job, &probe.types, &mending, error);
    if (ok && mending.is_done)
        ok = note_mended(launch, job, &probe.types, &mending, error);
    else if (ok && (probe.lacks_others || (lacks_types && !mending.is_explained)))
        ok = explain_failure(job, &probe, &mending, error);
    probe_free(&probe);
    return ok;
}

static void warn_of_load(struct link_job *job, const struct type_set *types, const char *error)
{
    if (job->why_no_driver)
        report_add_failure(job->report, job->why_no_driver);
    struct buffer codes = {};
    for (size_t i = 0; i < types->codes.list.count; i++)
        buffer_add_item(&codes, ",", types->codes.list.items[i]);
    const char *list = arena_adopt(job->arena, buffer_finish(&codes, nullptr));
    const zti_finding finding = {
        .severity = ZTI_WARNING,
        .message = SAY(job->report, "the runtime lacks it, so this will not load%s%s",
                       error ? "; with it added, the link fails: " : "", error ? error : ""),
        .cure = job->options->no_mend ? "link again without --no-mend"
                                      : SAY(job->report, "link with zti link --types %s", list),
    };
    report_gap(job, types, finding);
}

/* A copy that the link hides is of no use to a library that it is linked against. */
static bool confirm_mended(struct link_job *job, zti_error *error)
{
    struct type_set types = {};
    const bool ok = check_output(job, false, &types, error);
    report_gap(job, &types,
               (zti_finding){
                   .severity = ZTI_WARNING,
                   .message = "a library needs it, and the link hides the copy that zti added, so "
                              "this will not load",
                   .cure = "link that library through zti link too",
               });
    set_free(&types);
    return ok;
}

static bool after_success(struct launch *launch, struct link_job *job, zti_error *error)
{
    struct type_set types = {};
    struct mending mending = {};
    bool ok = check_output(job, job->line.is_shared, &types, error);
    if (ok && types.codes.list.count && !job->options->no_mend)
        ok = prepare_to_repeat(job, error) &&
             (!job->has_driver || mend(job, &types, &mending, error));
    if (ok && mending.is_done)
        ok = note_mended(launch, job, &types, &mending, error) && confirm_mended(job, error);
    else if (ok && types.codes.list.count && !mending.is_explained)
        warn_of_load(job, &types, mending.error);
    set_free(&types);
    return ok;
}

/* `c++ -v` succeeds without a link, and what an earlier one left is none of its business. */
static bool has_written(const struct link_job *job, const struct stat *before)
{
    struct stat now;
    return stat(job->line.output, &now) == 0 && !is_unchanged(before, &now);
}

static bool follow_up(struct launch *launch, struct link_job *job, const struct stat *before,
                      zti_error *error)
{
    if (job->outcome.exit_code && !after_failure(launch, job, error))
        return false;
    return job->outcome.exit_code || !has_written(job, before) || after_success(launch, job, error);
}

/*
 * A compiler that cannot be asked about a command may be about to refuse it, and its own words are
 * what the user needs. If it links after all, the output lacks what was asked for.
 */
static bool attempt_with_support(struct link_job *job, zti_error *error)
{
    zti_error cause;
    if (ask_driver(job, &cause))
        return add_requested_support(job, error) && attempt_link(job, &job->outcome, error);
    if (cause.status == ZTI_NO_MEMORY)
        return no_memory(error);
    if (!attempt_link(job, &job->outcome, error))
        return false;
    if (job->outcome.exit_code)
        return true;
    discard_output(job);
    return bad_input(error, "%s", cause.message);
}

/* Until the command has run, trouble of zti's own is the status; afterwards, the command's is. */
static bool run_job(struct launch *launch, struct link_job *job, zti_error *error)
{
    const zti_launch_options *options = job->options;
    const bool is_support_requested = job->line.links && (options->types || options->share);
    struct stat before = {};
    (void)stat(job->line.output, &before);
    bool ok = options->support_only  ? write_support_only(job, error)
              : is_support_requested ? attempt_with_support(job, error)
                                     : attempt_link(job, &job->outcome, error);
    if (!ok && !job->outcome.exit_code)
        job->outcome.exit_code = EXIT_TROUBLE;
    if (ok && (options->support_only || !job->line.links || is_interrupted(job)))
        return true;
    ok = ok && follow_up(launch, job, &before, error);
    /* No attempt's status would tell that the work was cut short. */
    if (options->signal && *options->signal)
        outcome_set_signal(&job->outcome, *options->signal);
    return ok;
}

static bool run_line(struct launch *launch, struct link_job *job, zti_error *error)
{
    zti_error cause;
    if (!compiler_line_read(&job->line, job->arena, job->options->command, error))
        return false;
    const bool ok = run_job(launch, job, &cause);
    launch->view.file = arena_copy(job->arena, job->line.output);
    if (ok || is_interrupted(job))
        return true;
    if (cause.status == ZTI_NO_MEMORY)
        return no_memory(error);
    report_add_failure(job->report, cause.message);
    return true;
}

static zti_bytes bytes_of(const struct buffer *buffer)
{
    return (zti_bytes){buffer_span(buffer).data, buffer->count};
}

zti_launch *zti_launch_link(const zti_launch_options *options, zti_error *error)
{
    struct launch *launch = calloc(1, sizeof *launch);
    struct report *report = launch ? report_new(nullptr, error) : nullptr;
    if (!report) {
        free(launch);
        (void)no_memory(error);
        return nullptr;
    }
    struct link_job job = {options, report, &report->arena};
    const bool ok = run_line(launch, &job, error);
    scratch_remove(&job.scratch);
    driver_free(&job.driver);
    compiler_line_free(&job.line);
    free(job.added.items);
    launch->outcome = job.outcome;
    launch->view.report = launch->report = report_finish(report, ok, error);
    if (!launch->report) {
        zti_launch_free(&launch->view);
        return nullptr;
    }
    launch->view.exit_code = job.outcome.exit_code;
    launch->view.signal = job.outcome.signal;
    launch->view.output = bytes_of(&job.outcome.output);
    launch->view.messages = bytes_of(&job.outcome.messages);
    launch->view.mended = strings_of(&launch->mended);
    return &launch->view;
}

void zti_launch_free(zti_launch *launch)
{
    struct launch *whole = (struct launch *)launch;
    if (!whole)
        return;
    outcome_free(&whole->outcome);
    free(whole->mended.items);
    zti_report_free(whole->report);
    free(whole);
}

bool zti_command_links(zti_strings command)
{
    struct arena arena = {};
    struct compiler_line line;
    /* If a response file is at fault, the compiler will say so in its own words. */
    const bool links = compiler_line_read(&line, &arena, command, nullptr) && line.links;
    compiler_line_free(&line);
    arena_free(&arena);
    return links;
}

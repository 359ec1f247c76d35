#include "jobs/link/account.h"

#include "jobs/link/trace.h"

bool account_for_failure(struct link_job *job, const struct probe_result *probe, bool mending,
                         zti_error *error)
{
    struct trace trace;
    const char *log = scratch_write(&job->scratch, job->arena, "log", probe->log, error);
    bool ok = trace_read(&trace, job->arena, span_of_buffer(&probe->outcome.output),
                         &job->driver.link, error) &&
              log && COMMAND_ADD(&trace.files, error, log);
    const zti_link link = {strings_of(&trace.files), .cxx = command_as_cxx(job)};
    zti_report *audit =
        ok && (probe->lacks_others || !mending) ? zti_audit(&link, NULL, NULL) : NULL;
    for (size_t i = 0; audit && i < audit->finding_count; i++) {
        zti_finding finding = audit->findings[i];
        const char **texts[] = {&finding.message, &finding.cure, &finding.command};
        for (size_t j = 0; j < COUNT_OF(texts); j++)
            *texts[j] = *texts[j] ? arena_copy(job->arena, *texts[j]) : NULL;
        finding.type = finding.expected = finding.found = NULL;
        if (finding.severity == ZTI_ERROR)
            report_add(job->report, finding);
    }
    zti_report_free(audit);
    trace_free(&trace);
    return ok;
}

#include "reports.h"

static enum exit_status run(const struct arguments *arguments)
{
    if (!check_output_options(arguments))
        return EXIT_TROUBLE;
    const zti_link link = link_of(arguments);
    const zti_policy policy = policy_of(arguments);
    zti_error error;
    zti_report *report = zti_audit(&link, &policy, &error);
    if (!report)
        return complain(error.message);
    if (!machine_output(arguments))
        print_diagnoses(stdout, report);
    for (size_t i = 0; i < report->failures.count; i++)
        complain(report->failures.items[i]);
    if (!machine_output(arguments) && !report->failures.count) {
        print_verdict(report);
        printf("; %zu module%s read\n", report->module_count, plural(report->module_count));
    }
    const zti_report *const judged = report;
    /* With inputs missing, a suite that says "passed" would mislead. */
    const size_t count = report->finding_count || !report->failures.count;
    const enum exit_status status =
        finish_reports(arguments, &(struct reports){"audit", &judged, count, report->failures});
    zti_report_free(report);
    return status;
}

const struct command audit_command = {
    "audit",
    "[--runtime FILE | --cxx COMMAND] [--sysroot DIR] [--plugin LIB]... FILE...",
    "Explain undefined, duplicated or split RTTI",
    "  zti audit main.o libfoo.so\n"
    "  zti audit ./app --plugin plugins/a.so --plugin plugins/b.so\n"
    "  zti audit --sysroot /srv/arm64 app\n",
    {OPT_RUNTIME, OPT_CXX, OPT_SYSROOT, OPT_PLUGIN, REPORT_OPTIONS},
    1,
    SIZE_MAX,
    run,
};

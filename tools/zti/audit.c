/* `zti audit`: prints the findings about a link or a process. */
#include "findings.h"
#include "reports.h"

/* Only a report with nothing to say passes. */
static void print_summary(const zti_report *report)
{
    if (!report->errors && report->warnings) {
        print_styled(stdout, STYLE_YELLOW, "WARN");
        print_counts(report);
    } else {
        print_verdict(report);
    }
    printf("; %zu module%s read\n", report->module_count, plural(report->module_count));
}

static enum exit_status run(const struct arguments *arguments)
{
    if (!check_output_options(arguments))
        return EXIT_TROUBLE;
    if (!arguments->operands.count && !given(arguments, OPT_PLUGIN))
        return usage_error(arguments, "an argument is missing");
    const zti_link link = link_of(arguments);
    const zti_policy policy = policy_of(arguments);
    zti_error error;
    zti_report *report = zti_audit(&link, &policy, &error);
    progress_clear();
    if (!report)
        return complain(error.message);
    if (!machine_output(arguments))
        print_diagnoses(stdout, report);
    for (size_t i = 0; i < report->failures.count; i++)
        complain(report->failures.items[i]);
    if (!machine_output(arguments) && !report->failures.count)
        print_summary(report);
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
    "[--runtime FILE | --cxx COMMAND] [--sysroot DIR] [--preload LIB]... [FILE...]\n"
    "                 [--plugin LIB...] [--global LIB...]",
    "Explain undefined, duplicated or split RTTI, from files or a log",
    "  zti audit main.o libfoo.so\n"
    "  make 2>&1 | zti audit -\n"
    "  zti audit ./app --plugin plugins/*.so\n"
    "  zti audit --plugin venv/lib/python3.13/site-packages\n"
    "  zti audit --sysroot /srv/arm64 app\n",
    {OPT_RUNTIME, OPT_CXX, OPT_SYSROOT, OPT_PRELOAD, OPT_PLUGIN, OPT_GLOBAL, OPT_ARCH,
     REPORT_OPTIONS},
    0,
    SIZE_MAX,
    run,
    .own_help = {[OPT_CXX] = "the compiler and flags of the link; by default $CXX, else c++"},
};

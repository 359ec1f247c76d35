/* `zti verify`: prints a report for each runtime. */
#include "findings.h"
#include "reports.h"

#include <stdlib.h>
#include <string.h>

static bool is_listed(const zti_finding *finding)
{
    return finding->severity != ZTI_NOTE || finding->allowed;
}

static int widest(int width, const char *text)
{
    return (int)strlen(text) > width ? (int)strlen(text) : width;
}

static void print_findings(const zti_report *report)
{
    int code_width = 0;
    int type_width = 0;
    int symbol_width = 0;
    for (size_t i = 0; i < report->finding_count; i++) {
        const zti_finding *finding = &report->findings[i];
        if (is_listed(finding)) {
            code_width = widest(code_width, finding->code);
            type_width = widest(type_width, finding->type);
            symbol_width = widest(symbol_width, finding->symbol);
        }
    }
    const char *family = "";
    for (size_t i = 0; i < report->finding_count; i++) {
        const zti_finding *finding = &report->findings[i];
        if (!is_listed(finding))
            continue;
        if (strcmp(family, finding->family) != 0)
            printf("  %s\n", shown(family = finding->family));
        fputs(finding->symbol[0] ? "    " : "  ", stdout);
        print_severity(stdout, finding);
        if (finding->symbol[0])
            printf(": %-*s  %-*s  %-*s  %s\n", code_width, finding->code, type_width,
                   shown(finding->type), symbol_width, shown(finding->symbol),
                   shown(finding->message));
        else
            printf(": %s: %s; %s\n", finding->code, shown(finding->message), finding->cure);
    }
}

/* The notes of one code, as a single line that names each type once. */
static void print_notes(const zti_report *report, const char *code, const char *lead)
{
    const char *family = nullptr;
    for (size_t i = 0; i < report->finding_count; i++) {
        const zti_finding *finding = &report->findings[i];
        if (is_listed(finding) || strcmp(finding->code, code) != 0 ||
            (family && strcmp(family, finding->family) == 0))
            continue;
        if (!family)
            print_styled(stdout, STYLE_DIM, "  note");
        printf("%s%s", family ? ", " : lead, shown(finding->family));
        family = finding->family;
    }
    fputs(family ? "\n" : "", stdout);
}

static void print_report(const zti_report *report, zti_selection selection)
{
    progress_clear();
    print_styled(stdout, STYLE_BOLD, report->file);
    printf(" (%s, %s%s%s)\n", report->triple, selection.types ? "the types given" : "set ",
           selection.types ? ""
           : selection.set ? selection.set
                           : "abi",
           report->names_only ? ", a list: judged by name only" : "");
    print_findings(report);
    print_notes(report, "missing", ": compilers for this target also expect, and it lacks: ");
    print_notes(report, "hidden", ": outside the set, it defines and does not export: ");
    print_notes(report, "extra", ": outside the set, it also has: ");
    if (report->assumption) {
        print_styled(stdout, STYLE_DIM, "  note");
        printf(": %s\n", report->assumption);
    }
    print_verdict(report);
    printf("; %zu of %zu symbols present\n", report->present, report->required);
    if (report->command)
        printf("To mend it, link this object ahead of the runtime:\n  %s\n",
               shown(report->command));
}

struct verdicts {
    const struct arguments *arguments;
    zti_verify_options options;
    zti_report **reports;
    char **failures;
    size_t report_count, failure_count;
    bool has_bad_option;
};

static void verify_one(struct verdicts *verdicts, const char *path,
                       const zti_verify_options *options)
{
    zti_error error;
    zti_report *report = zti_verify(path, options, &error);
    if (!report) {
        complain(error.message);
        verdicts->failures[verdicts->failure_count++] = must(strdup(error.message));
        verdicts->has_bad_option = error.status == ZTI_BAD_ARGUMENT;
        return;
    }
    verdicts->reports[verdicts->report_count++] = report;
    if (!machine_output(verdicts->arguments))
        print_report(report, options->selection);
}

/* Each slice is a runtime of its own, unless the options name one target. */
static void verify_slices(struct verdicts *verdicts, const char *path)
{
    zti_verify_options options = verdicts->options;
    const char *archs[ZTI_MOST_ARCHS] = {options.target.arch};
    const size_t count =
        path && !options.target.arch && !options.target.triple ? zti_file_archs(path, archs) : 0;
    for (size_t i = 0; i == 0 || (i < count && !verdicts->has_bad_option); i++) {
        options.target.arch = archs[i];
        verify_one(verdicts, path, &options);
    }
}

static enum exit_status run(const struct arguments *arguments)
{
    const zti_verify_options options = {
        .target = target_options(arguments),
        .selection = selection_of(arguments),
        .exact = given(arguments, OPT_EXACT),
        .with = arguments->values[OPT_WITH],
        .cxx = value_of(arguments, OPT_CXX),
        .policy = policy_of(arguments),
        .read_flags = ZTI_READ_MAPPED,
    };
    const zti_strings files = arguments->operands;
    if (!files.count == !options.cxx)
        return usage_error(arguments, "give files, or --cxx to find a compiler's runtime");
    if (!check_types_option(arguments) || !check_output_options(arguments))
        return EXIT_TROUBLE;
    const size_t count = options.cxx ? 1 : files.count;
    struct verdicts verdicts = {arguments, options,
                                allocate(count, ZTI_MOST_ARCHS * sizeof(zti_report *)),
                                allocate(count, ZTI_MOST_ARCHS * sizeof(char *))};
    /* A bad file does not stop the others, but a bad option would fail them all alike. */
    for (size_t i = 0; i < count && !verdicts.has_bad_option; i++) {
        if (!options.cxx)
            progress_show(i, files);
        verify_slices(&verdicts, options.cxx ? nullptr : files.items[i]);
    }
    const enum exit_status status = finish_reports(
        arguments,
        &(struct reports){"verify",
                          (const zti_report *const *)verdicts.reports,
                          verdicts.report_count,
                          {(const char *const *)verdicts.failures, verdicts.failure_count}});
    for (size_t i = 0; i < verdicts.report_count; i++)
        zti_report_free(verdicts.reports[i]);
    for (size_t i = 0; i < verdicts.failure_count; i++)
        free(verdicts.failures[i]);
    free(verdicts.reports);
    free(verdicts.failures);
    return status;
}

const struct command verify_command = {
    "verify",
    "[--set SET | --types A,B] [OPTION]... (FILE... | --cxx COMMAND)",
    "Judge a runtime's fundamental type_info, down to the bytes",
    "  zti verify --cxx c++\n"
    "  zti verify --set core --strict libsupc++.a\n"
    "  zti verify --with rtti.o --junit=abi.xml libstdc++.so.6\n",
    {OPT_SET, OPT_TYPES, OPT_EXACT, OPT_WITH, OPT_CXX, REPORT_OPTIONS, TARGET_OPTIONS},
    0,
    SIZE_MAX,
    run,
    .own_help = {[OPT_SET] = "what it must have: core, abi (the default), gcc, clang or all",
                 [OPT_CXX] = "judge the runtime that this compiler and its flags link"},
};

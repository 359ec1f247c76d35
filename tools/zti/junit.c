/* JUnit XML: a suite for each report, and a case for each error or warning. */
#include "reports.h"

static void print_attribute(FILE *stream, const char *name, const char *text)
{
    fprintf(stream, " %s=\"", name);
    for (text = shown(text); *text; text++) {
        const char *entity = *text == '<'   ? "&lt;"
                             : *text == '>' ? "&gt;"
                             : *text == '&' ? "&amp;"
                             : *text == '"' ? "&quot;"
                                            : nullptr;
        if (entity)
            fputs(entity, stream);
        else
            fputc(*text, stream);
    }
    fputc('"', stream);
}

static void open_suite(FILE *stream, const char *name, size_t tests, size_t failures, size_t errors,
                       size_t skipped)
{
    fputs("  <testsuite", stream);
    print_attribute(stream, "name", name);
    fprintf(stream, " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"%zu\">\n", tests,
            failures, errors, skipped);
}

/* `outcome` is "failure", "error" or "skipped"; NULL for a pass. */
static void print_case(FILE *stream, const char *group, const char *name, const char *outcome,
                       const char *message)
{
    fputs("    <testcase", stream);
    print_attribute(stream, "classname", group);
    print_attribute(stream, "name", name);
    if (outcome) {
        fprintf(stream, "><%s", outcome);
        print_attribute(stream, "message", message);
    }
    fputs(outcome ? "/></testcase>\n" : "/>\n", stream);
}

static void print_suite(FILE *stream, const char *suite, const zti_report *report)
{
    const char *name = report->file ? report->file : suite;
    open_suite(stream, name, report->errors + report->warnings + !report->errors, report->errors, 0,
               report->warnings);
    if (!report->errors)
        print_case(stream, name, suite, nullptr, nullptr);
    for (size_t i = 0; i < report->finding_count; i++) {
        const zti_finding *finding = &report->findings[i];
        char title[512];
        snprintf(title, sizeof title, "%s%s%s%s%s", finding->code, finding->symbol[0] ? " " : "",
                 finding->symbol, finding->arch ? " for " : "", finding->arch ? finding->arch : "");
        if (finding->severity != ZTI_NOTE)
            print_case(stream, finding->file, title,
                       finding->severity == ZTI_ERROR ? "failure" : "skipped", finding->message);
    }
    fputs("  </testsuite>\n", stream);
}

void print_junit(FILE *stream, const struct reports *reports)
{
    const zti_strings failures = reports->failures;
    fprintf(stream, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"zti %s\">\n",
            reports->suite);
    for (size_t i = 0; i < reports->count; i++)
        print_suite(stream, reports->suite, reports->items[i]);
    if (failures.count) {
        open_suite(stream, "unjudged", failures.count, 0, failures.count, 0);
        for (size_t i = 0; i < failures.count; i++)
            print_case(stream, "unjudged", failures.items[i], "error", failures.items[i]);
        fputs("  </testsuite>\n", stream);
    }
    fputs("</testsuites>\n", stream);
}

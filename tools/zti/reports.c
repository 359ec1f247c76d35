#include "reports.h"

#include <stdlib.h>
#include <string.h>

static bool junit_on_stdout(const struct arguments *arguments)
{
    const char *path = value_of(arguments, OPT_JUNIT);
    return path && (!path[0] || strcmp(path, "-") == 0);
}

bool machine_output(const struct arguments *arguments)
{
    return given(arguments, OPT_JSON) || junit_on_stdout(arguments);
}

bool check_output_options(const struct arguments *arguments)
{
    const bool collide = given(arguments, OPT_JSON) && junit_on_stdout(arguments);
    if (collide)
        usage_error(arguments, "--json and --junit both want standard output; use --junit=FILE");
    return !collide;
}

void print_findings_json(const struct reports *reports)
{
    list_open("findings");
    for (size_t i = 0; i < reports->count; i++) {
        const zti_report *report = reports->items[i];
        for (size_t j = 0; j < report->finding_count; j++) {
            const zti_finding *finding = &report->findings[j];
            json_object *record = record_new();
            put_text(record, "code", finding->code);
            put_text(record, "severity", zti_severity_name(finding->severity));
            put_text(record, "file", finding->file);
            put_optional(record, "arch", finding->arch);
            put_text(record, "symbol", finding->symbol);
            put_text(record, "type", finding->type);
            if (finding->kind[0] && strcmp(finding->kind, "typeinfo") != 0)
                put_text(record, "kind", finding->kind);
            put_text(record, "message", finding->message);
            put_optional(record, "expected", finding->expected);
            put_optional(record, "found", finding->found);
            put_optional(record, "cure", finding->cure);
            put_optional(record, "command", finding->command);
            if (finding->allowed)
                put_flag(record, "allowed", true);
            list_add(record);
        }
    }
    list_close();
}

static void print_files_json(const struct reports *reports)
{
    list_open("files");
    for (size_t i = 0; i < reports->count; i++) {
        const zti_report *report = reports->items[i];
        json_object *record = record_new();
        put_text(record, "file", report->file);
        put_text(record, "target", report->triple);
        put_flag(record, "passed", !report->errors);
        put_flag(record, "names_only", report->names_only);
        put_number(record, "required", report->required);
        put_number(record, "present", report->present);
        put_optional(record, "assumption", report->assumption);
        put_optional(record, "command", report->command);
        list_add(record);
    }
    list_close();
}

enum exit_status write_junit(const struct arguments *arguments, const struct reports *reports)
{
    if (junit_on_stdout(arguments)) {
        print_junit(stdout, reports);
        return EXIT_CLEAN;
    }
    const char *path = value_of(arguments, OPT_JUNIT);
    char *text = nullptr;
    size_t size = 0;
    FILE *stream = must(open_memstream(&text, &size));
    print_junit(stream, reports);
    const bool is_whole = !ferror(stream);
    must(fclose(stream) == 0 && is_whole ? text : nullptr);
    zti_error error;
    const bool written = zti_write_file(path, text, size, &error);
    free(text);
    return written ? EXIT_CLEAN : complain(error.message);
}

enum exit_status finish_reports(const struct arguments *arguments, const struct reports *reports)
{
    size_t errors = 0;
    size_t warnings = 0;
    for (size_t i = 0; i < reports->count; i++) {
        errors += reports->items[i]->errors;
        warnings += reports->items[i]->warnings;
    }
    const enum exit_status status = reports->failures.count ? EXIT_TROUBLE
                                    : errors                ? EXIT_FINDINGS
                                                            : EXIT_CLEAN;
    progress_clear();
    if (given(arguments, OPT_JSON)) {
        document_open();
        print_findings_json(reports);
        if (strcmp(reports->suite, "verify") == 0)
            print_files_json(reports);
        json_object *totals = record_new();
        put_texts(totals, "failures", reports->failures);
        put_number(totals, "errors", errors);
        put_number(totals, "warnings", warnings);
        document_add_fields(totals);
        document_close();
    }
    return given(arguments, OPT_JUNIT) ? worse(status, write_junit(arguments, reports)) : status;
}

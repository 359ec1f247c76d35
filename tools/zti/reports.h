/* The reports of one run, as JSON, JUnit and an exit status. findings.h has their text. */
#ifndef ZTI_TOOL_REPORTS_H
#define ZTI_TOOL_REPORTS_H

#include "json.h"
#include "terminal.h"

struct reports {
    const char *suite; /* the command's name */
    const zti_report *const *items;
    size_t count;
    zti_strings failures;
};

/* Whether JSON or JUnit replaces the text report. */
bool machine_output(const struct arguments *arguments);

/* False after a complaint, if both want standard output. */
bool check_output_options(const struct arguments *arguments);

/* Writes the JSON and JUnit forms that were asked for, and gives the run's exit status. */
enum exit_status finish_reports(const struct arguments *arguments, const struct reports *reports);

/* To where --junit says. */
enum exit_status write_junit(const struct arguments *arguments, const struct reports *reports);

void print_findings_json(const struct reports *reports);
void print_junit(FILE *stream, const struct reports *reports);

#endif

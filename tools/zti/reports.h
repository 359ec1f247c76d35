/* The reports of one run, for people and for machines. */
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

/* Whether JSON or JUnit replaces the text report. Complains if both want standard output. */
bool machine_output(const struct arguments *arguments);
bool check_output_options(const struct arguments *arguments);

/* Writes the JSON and JUnit forms that were asked for, and gives the run's exit status. */
enum exit_status finish_reports(const struct arguments *arguments, const struct reports *reports);

/* To where --junit says. */
enum exit_status write_junit(const struct arguments *arguments, const struct reports *reports);

void print_findings_json(const struct reports *reports);
void print_junit(FILE *stream, const struct reports *reports);

/* Findings that share a cause and a cure, together. */
void print_diagnoses(FILE *stream, const zti_report *report);

void print_severity(FILE *stream, const zti_finding *finding);

/* "PASS: " or "FAIL: ", and the counts, with no newline. */
void print_verdict(const zti_report *report);
void print_counts(const zti_report *report);

#endif

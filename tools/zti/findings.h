/* A report's findings and verdict, for a person. */
#ifndef ZTI_TOOL_FINDINGS_H
#define ZTI_TOOL_FINDINGS_H

#include "terminal.h"

/* Findings that share a cause and a cure, together. */
void print_diagnoses(FILE *stream, const zti_report *report);

void print_severity(FILE *stream, const zti_finding *finding);

/* "PASS: " or "FAIL: ", and the counts, with no newline. */
void print_verdict(const zti_report *report);
void print_counts(const zti_report *report);

#endif

#include "findings.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

void print_severity(FILE *stream, const zti_finding *finding)
{
    static const enum style styles[] = {
        [ZTI_NOTE] = STYLE_DIM, [ZTI_WARNING] = STYLE_YELLOW, [ZTI_ERROR] = STYLE_RED};
    print_styled(stream, styles[finding->severity],
                 finding->allowed ? "allowed" : zti_severity_name(finding->severity));
}

void print_verdict(const zti_report *report)
{
    print_styled(stdout, report->errors ? STYLE_RED : STYLE_GREEN,
                 report->errors ? "FAIL" : "PASS");
    print_counts(report);
}

static bool has_code(const zti_finding *finding, const char *code)
{
    return strcmp(finding->code, code) == 0;
}

/* A second runtime comes first, since mending it may change all the rest. */
static int compare_ranks(const zti_finding *a, const zti_finding *b)
{
    int order = (int)b->severity - (int)a->severity;
    order = order ? order : has_code(b, "two-runtimes") - has_code(a, "two-runtimes");
    return order ? order : (int)a->allowed - (int)b->allowed;
}

static int compare_words(const zti_finding *a, const zti_finding *b)
{
    int order = strcmp(a->arch ? a->arch : "", b->arch ? b->arch : "");
    order = order ? order : strcmp(a->code, b->code);
    order = order ? order : strcmp(a->message, b->message);
    return order ? order : strcmp(a->cure ? a->cure : "", b->cure ? b->cure : "");
}

static int compare_causes(const zti_finding *a, const zti_finding *b)
{
    int order = compare_ranks(a, b);
    order = order ? order : strcmp(a->file, b->file);
    return order ? order : compare_words(a, b);
}

/* typeinfo, vtable, VTT. */
static int compare_kinds(const zti_finding *a, const zti_finding *b)
{
    return strcasecmp(a->kind, b->kind);
}

static int compare_findings(const void *left, const void *right)
{
    const zti_finding *a = left;
    const zti_finding *b = right;
    int order = compare_causes(a, b);
    order = order ? order : strcmp(a->type, b->type);
    return order ? order : compare_kinds(a, b);
}

static int compare_classes(const zti_finding *a, const zti_finding *b)
{
    int order = strcmp(a->type, b->type);
    order = order ? order : compare_ranks(a, b);
    return order ? order : compare_words(a, b);
}

static int compare_by_class(const void *left, const void *right)
{
    const int order = compare_classes(left, right);
    return order ? order : compare_kinds(left, right);
}

static zti_finding *sorted_by_class(const zti_report *report)
{
    zti_finding *findings = allocate(report->finding_count, sizeof *findings);
    for (size_t i = 0; i < report->finding_count; i++)
        findings[i] = report->findings[i];
    qsort(findings, report->finding_count, sizeof *findings, compare_by_class);
    return findings;
}

/* To a person, a class that lacks both its type_info and its vtable is one finding. */
static bool joins_previous(const zti_finding *sorted, size_t i)
{
    return i && compare_classes(&sorted[i - 1], &sorted[i]) == 0 &&
           compare_kinds(&sorted[i - 1], &sorted[i]) != 0;
}

void print_counts(const zti_report *report)
{
    size_t errors = report->errors;
    size_t warnings = report->warnings;
    zti_finding *findings = sorted_by_class(report);
    for (size_t i = 0; i < report->finding_count; i++) {
        errors -= findings[i].severity == ZTI_ERROR && joins_previous(findings, i);
        warnings -= findings[i].severity == ZTI_WARNING && joins_previous(findings, i);
    }
    free(findings);
    printf(": %zu error%s, %zu warning%s", errors, plural(errors), warnings, plural(warnings));
}

/* One flag can split thousands of types, and a few are enough to know it by. */
static size_t count_to_show(const zti_finding *first, size_t count)
{
    enum { MOST_TYPES = 8 };
    const bool may_flood = has_code(first, "split-identity") || has_code(first, "name-clash") ||
                           has_code(first, "abi-mismatch");
    return may_flood && count > MOST_TYPES + 1 ? MOST_TYPES : count;
}

static void print_types(FILE *stream, const zti_finding *findings, size_t count)
{
    const size_t listed = count_to_show(findings, count);
    for (size_t i = 0; i < listed; i++) {
        if (!findings[i].type[0])
            continue;
        fprintf(stream, "  %s", findings[i].kind);
        for (; i + 1 < listed && strcmp(findings[i].type, findings[i + 1].type) == 0; i++)
            if (compare_kinds(&findings[i], &findings[i + 1]) != 0)
                fprintf(stream, " and %s", findings[i + 1].kind);
        fprintf(stream, " for %s\n", shown(findings[i].type));
    }
    if (listed < count)
        fprintf(stream, "  and %zu more, which --json lists\n", count - listed);
}

void print_diagnoses(FILE *stream, const zti_report *report)
{
    const size_t count = report->finding_count;
    zti_finding *findings = sorted_by_class(report);
    for (size_t i = 0; i < count; i++)
        if (joins_previous(findings, i))
            findings[i].file = findings[i - 1].file;
    qsort(findings, count, sizeof *findings, compare_findings);
    for (size_t i = 0; i < count;) {
        const zti_finding *first = &findings[i];
        print_styled(stream, STYLE_BOLD, first->file);
        if (first->arch)
            fprintf(stream, " (%s)", first->arch);
        fputs(": ", stream);
        print_severity(stream, first);
        fprintf(stream, ": %s\n", first->code);
        while (i < count && compare_causes(first, &findings[i]) == 0)
            i++;
        print_types(stream, first, (size_t)(&findings[i] - first));
        fprintf(stream, "  why:  %s\n", shown(first->message));
        if (first->cure)
            fprintf(stream, "  cure: %s\n", shown(first->cure));
        if (first->command)
            fprintf(stream, "        %s\n", shown(first->command));
    }
    free(findings);
}

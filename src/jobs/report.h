/* A report under construction. Its text lives in its arena, whose failure is checked at the end. */
#ifndef ZTI_JOBS_REPORT_H
#define ZTI_JOBS_REPORT_H

#include "abi/target.h"
#include "base/arena.h"
#include "base/vec.h"
#include "jobs/allowances.h"

struct report {
    zti_report view; /* first, so that the public pointer converts back */
    struct arena arena;
    VEC(zti_finding) findings;
    string_vec failures;
    struct allowances allowances;
    /* Borrowed until report_finish. */
    const zti_policy *policy;
    const zti_target *target;
    const char *arch; /* a constant, for the findings to come */
};

#define SAY(report, ...) arena_format(&(report)->arena, __VA_ARGS__)

/* `policy` may be NULL. */
struct report *report_new(const zti_policy *policy, zti_error *error);

/*
 * Copies `file` and `symbol`, spells the type unless `type` is set, and applies the policy. The
 * other text must be constant or the report's own. Gives the severity that the finding came to.
 */
zti_severity report_add(struct report *report, zti_finding finding);

/* A finding's `kind`, by the letter after _ZT. */
const char *kind_of_letter(char letter);

void report_add_failure(struct report *report, const char *message);

/* Hands over the report if `ok` and memory held out; else frees it. */
zti_report *report_finish(struct report *report, bool ok, zti_error *error);

/* Refuses what is neither one of `codes`, nor a fundamental type, nor a symbol. */
bool policy_check(const zti_policy *policy, const char *codes, zti_error *error);

#endif

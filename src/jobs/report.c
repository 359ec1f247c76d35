#include "jobs/report.h"

#include "abi/layout.h"
#include "abi/mangle.h"
#include "abi/spell.h"
#include "base/str.h"

const char *zti_severity_name(zti_severity severity)
{
    return severity == ZTI_ERROR ? "error" : severity == ZTI_WARNING ? "warning" : "note";
}

struct report *report_new(const zti_policy *policy, zti_error *error)
{
    static const zti_policy lenient = {};
    struct report *report = calloc(1, sizeof *report);
    if (!report) {
        (void)no_memory(error);
        return nullptr;
    }
    report->policy = policy ? policy : &lenient;
    allowances_read(&report->allowances, report->policy->allow);
    return report;
}

const char *kind_of_letter(char letter)
{
    return letter == 'V' ? "vtable" : letter == 'T' ? "VTT" : "typeinfo";
}

static bool is_allowed(struct report *report, const zti_finding *finding)
{
    struct allowances *allowances = &report->allowances;
    return allows_word(allowances, finding->code) || allows_word(allowances, finding->symbol) ||
           allows_word(allowances, finding->type) || allows_word(allowances, finding->family) ||
           allows_type(allowances, report->target, finding->symbol);
}

bool policy_check(const zti_policy *policy, const char *codes, zti_error *error)
{
    for (size_t i = 0; i < policy->allow.count; i++) {
        struct span rest = span_of(policy->allow.items[i]);
        for (struct span word; next_list_item(&rest, &word);) {
            char text[CODE_SIZE];
            if (word.size && !span_starts(word, INFO_PREFIX) &&
                !(copy_text(text, sizeof text, word) && has_word(codes, text)) &&
                !code_of_type(nullptr, word, text, nullptr))
                return bad_argument(error,
                                    "--allow takes a type, a symbol or one of these codes, and "
                                    "'%.*s' is none: %s",
                                    (int)span_upto(word, 200).size, word.data, codes);
        }
    }
    return true;
}

zti_severity report_add(struct report *report, zti_finding finding)
{
    struct arena *arena = &report->arena;
    const size_t count = report->findings.count;
    const char *last_file = count ? report->findings.items[count - 1].file : nullptr;
    finding.file = same(last_file, finding.file) ? last_file : arena_copy(arena, finding.file);
    finding.arch = report->arch;
    finding.symbol = finding.symbol ? arena_copy(arena, finding.symbol) : "";
    const bool is_rtti = starts_with(finding.symbol, "_ZT") && finding.symbol[PREFIX_LENGTH - 1];
    const char *name = is_rtti ? name_in(finding.symbol) : finding.symbol;
    if (!finding.type)
        finding.type = name[0] ? spell_type(arena, report->target, name) : "";
    if (!finding.kind && is_rtti)
        finding.kind = kind_of_letter(finding.symbol[PREFIX_LENGTH - 1]);
    if (!finding.kind)
        finding.kind = finding.type[0] ? kind_of_letter('I') : "";
    enum form form = FORM_PLAIN;
    const char *code = starts_with(finding.symbol, INFO_PREFIX)
                           ? fundamental_code(name_in(finding.symbol), &form)
                           : nullptr;
    finding.family =
        code && form != FORM_PLAIN ? spell_type(arena, report->target, code) : finding.type;
    finding.allowed = finding.severity != ZTI_NOTE && is_allowed(report, &finding);
    if (finding.allowed)
        finding.severity = ZTI_NOTE;
    else if (finding.severity == ZTI_WARNING && report->policy->strict)
        finding.severity = ZTI_ERROR;
    report->view.errors += finding.severity == ZTI_ERROR;
    report->view.warnings += finding.severity == ZTI_WARNING;
    report->view.notes += finding.severity == ZTI_NOTE;
    arena->failed |= !VEC_PUSH(&report->findings, finding);
    return finding.severity;
}

void report_add_failure(struct report *report, const char *message)
{
    /* A file that cannot be read is tried again for each architecture. */
    for (size_t i = 0; report->arch && i < report->failures.count; i++)
        if (strcmp(report->failures.items[i], message) == 0)
            return;
    report->arena.failed |= !VEC_PUSH(&report->failures, arena_copy(&report->arena, message));
}

zti_report *report_finish(struct report *report, bool ok, zti_error *error)
{
    report->view.findings = report->findings.items;
    report->view.finding_count = report->findings.count;
    report->view.failures = (zti_strings){report->failures.items, report->failures.count};
    if (ok && arena_ok(&report->arena, error) && arena_ok(&report->allowances.arena, error))
        return &report->view;
    zti_report_free(&report->view);
    return nullptr;
}

void zti_report_free(zti_report *report)
{
    struct report *whole = (struct report *)report;
    if (!whole)
        return;
    allowances_free(&whole->allowances);
    free(whole->findings.items);
    free(whole->failures.items);
    arena_free(&whole->arena);
    free(whole);
}

#include "jobs/verify/judge.h"

#include "abi/layout.h"
#include "base/str.h"
#include "jobs/verify/check.h"

/* One X, with its three symbols. */
struct family {
    const char *code;
    bool in_set;
    zti_typeinfo expected[FORM_COUNT];
    const struct copy *copies[FORM_COUNT];
    bool has_error;
};

/* Compilers put _Complex, _BitInt, __bf16 and vector types wherever they are used. */
static bool belongs_in_a_runtime(const char *code)
{
    const struct type_row *type = type_row_by_code(code);
    return type && !(type->flags & (SELF_EMITTED | CLANG_EMITS));
}

bool offers_any(const struct definitions *definitions, const struct type_set *set)
{
    for (size_t i = 0; i < definitions->types.codes.list.count; i++) {
        const char *code = definitions->types.codes.list.items[i];
        if (set_has(set, code) || belongs_in_a_runtime(code))
            return true;
    }
    return false;
}

static void add(struct judgement *judgement, struct family *family, enum form form,
                zti_finding finding)
{
    struct report *report = judgement->report;
    const struct copy *copy = family->copies[form];
    finding.file = report->view.file;
    finding.symbol = family->expected[form].symbol;
    if (copy && (copy->module->info.member || !equal(copy->module->info.path, finding.file)) &&
        finding.severity != ZTI_NOTE)
        finding.message =
            SAY(report, "%s; in %s", finding.message, module_name(&report->arena, copy->module));
    family->has_error |= report_add(report, finding) == ZTI_ERROR && !equal(finding.code, "extra");
}

static void judge_contents(struct judgement *judgement, struct family *family, enum form form)
{
    struct report *report = judgement->report;
    const struct copy *plain = family->copies[FORM_PLAIN];
    const char *reported[MOST_FAULTS] = {};
    for (const struct copy *copy = family->copies[form]; copy && copy_has_contents(copy);
         copy = copy->other) {
        const struct subject subject = {
            copy->record, copy->module, definitions_name_of(judgement->definitions, copy),
            (copy->record->traits & ZTI_POINTEE_UNNAMED) && plain && plain->module == copy->module};
        struct fault faults[MOST_FAULTS];
        const size_t count =
            check_contents(&report->arena, &family->expected[form], &subject, faults);
        for (const struct fault *fault = faults; fault < faults + count; fault++) {
            size_t slot = 0;
            while (reported[slot] && !equal(reported[slot], fault->code))
                slot++;
            if (reported[slot])
                continue;
            reported[slot] = fault->code;
            const char *message =
                SAY(report, "expected %s, found %s", fault->expected, fault->found);
            if (copy != family->copies[form])
                message = SAY(report, "%s in version %s", message, copy->record->version);
            add(judgement, family, form,
                (zti_finding){fault->code, fault->severity, .expected = fault->expected,
                              .found = fault->found,
                              .message = fault->remark
                                             ? SAY(report, "%s: %s", message, fault->remark)
                                             : message});
        }
    }
}

/* A library that hides all of a type outside the set has simply not offered it. */
static bool is_withheld(const struct judgement *judgement, const struct family *family)
{
    for (enum form form = FORM_PLAIN; form < FORM_COUNT; form++) {
        const struct copy *copy = family->copies[form];
        if (copy &&
            (reach_of(copy) != REACH_HIDDEN || copy->module->info.kind == ZTI_MODULE_OBJECT))
            return false;
    }
    return !family->in_set && judgement->report->view.present;
}

static void judge_reach(struct judgement *judgement, struct family *family, enum form form)
{
    struct report *report = judgement->report;
    const struct copy *copy = family->copies[form];
    const enum reach reach = reach_of(copy);
    const bool matters = family->in_set || belongs_in_a_runtime(family->code);
    if (reach == REACH_HIDDEN && matters)
        add(judgement, family, form,
            (zti_finding){"hidden", is_withheld(judgement, family) ? ZTI_NOTE : ZTI_ERROR,
                          .message = "defined, but not exported", .expected = "exported",
                          .found = copy->record->traits & ZTI_GLOBAL ? "hidden" : "local"});
    if (reach == REACH_OLD_VERSION && matters)
        add(judgement, family, form,
            (zti_finding){"version", ZTI_ERROR, .expected = "a default version",
                          .found = SAY(report, "@%s", copy->record->version),
                          .message = SAY(report,
                                         "has only the non-default version %s, which new programs "
                                         "cannot link to",
                                         copy->record->version)});
    if (!family->in_set && reach != REACH_HIDDEN)
        add(judgement, family, form,
            (zti_finding){"extra", judgement->exact ? ZTI_ERROR : ZTI_NOTE,
                          .message = "outside the set"});
    report->view.present += family->in_set && reach == REACH_EXPORTED;
}

static bool judge_type(struct judgement *judgement, const char *code, bool is_expected,
                       zti_error *error)
{
    struct arena *arena = &judgement->faulty.arena;
    struct family family = {.code = code, .in_set = set_has(judgement->set, code)};
    for (enum form form = FORM_PLAIN; form < FORM_COUNT; form++) {
        family.expected[form] = fundamental_record(arena, judgement->target, code, form);
        family.copies[form] =
            definitions_find(judgement->definitions, family.expected[form].symbol);
    }
    if (!arena_ok(arena, error))
        return false;
    for (enum form form = FORM_PLAIN; form < FORM_COUNT; form++) {
        if (family.copies[form]) {
            judge_reach(judgement, &family, form);
            judge_contents(judgement, &family, form);
        } else if (family.in_set) {
            add(judgement, &family, form,
                (zti_finding){"missing", ZTI_ERROR, .message = "not defined"});
        } else if (is_expected) {
            add(judgement, &family, form,
                (zti_finding){"missing", ZTI_NOTE,
                              .message = "not in the set, but this target's compilers expect it"});
        }
    }
    return !family.has_error || set_add(&judgement->faulty, code, error);
}

bool judge(struct judgement *judgement, zti_error *error)
{
    const struct type_set *set = judgement->set;
    const struct type_set *offered = &judgement->definitions->types;
    bool ok = true;
    for (size_t i = 0; ok && i < set->codes.list.count; i++)
        ok = judge_type(judgement, set->codes.list.items[i], false, error);
    const struct type_row *type = nullptr;
    for (size_t i = 0; ok && (type = type_row_at(i)); i++) {
        if (set_has(set, type->code))
            continue;
        const bool is_expected =
            judgement->notes_beyond && type_is_expected(judgement->target, SET_ALL, type);
        if (is_expected || set_has(offered, type->code))
            ok = judge_type(judgement, type->code, is_expected, error);
    }
    for (size_t i = 0; ok && i < offered->codes.list.count; i++) {
        const char *code = offered->codes.list.items[i];
        if (!set_has(set, code) && !type_row_by_code(code))
            ok = judge_type(judgement, code, false, error);
    }
    return ok;
}

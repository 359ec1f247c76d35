/* Turning what a runtime offers into findings, type by type. */
#ifndef ZTI_JOBS_VERIFY_JUDGE_H
#define ZTI_JOBS_VERIFY_JUDGE_H

#include "jobs/report.h"
#include "jobs/verify/definitions.h"

struct judgement {
    struct report *report;
    const zti_target *target;
    const struct definitions *definitions;
    const struct type_set *set;
    bool exact;
    bool notes_beyond;      /* mention what compilers expect beyond the set */
    struct type_set faulty; /* the types that a support object would mend */
};

bool judge(struct judgement *judgement, zti_error *error);

/* Whether the offer has anything that would make its file a runtime. */
bool offers_any(const struct definitions *definitions, const struct type_set *set);

#endif

/* Turning what a runtime offers into findings, type by type. */
#ifndef ZTI_RTTI_JUDGE_H
#define ZTI_RTTI_JUDGE_H

#include "rtti/offer.h"
#include "rtti/report.h"

struct judgement {
    struct report *report;
    const zti_target *target;
    const struct offer *offer;
    const struct type_set *set;
    bool exact;
    bool notes_beyond;      /* mention what compilers expect beyond the set */
    struct type_set faulty; /* the types that a support object would mend */
};

bool judge(struct judgement *judgement, zti_error *error);

/* Whether the offer has anything that would make its file a runtime. */
bool offers_any(const struct offer *offer, const struct type_set *set);

#endif

/* How many offsets come before the first address point of a group that has no symbol. */
#ifndef ZTI_DECODE_VTABLE_GROUP_START_H
#define ZTI_DECODE_VTABLE_GROUP_START_H

#include "decode/vtable/survey.h"

/* For the group in hand. False if the offsets that its class must have are not there. */
bool measure_start(struct survey *survey, struct site *site);

/* Clang, unlike GCC, begins the construction vtable of a virtual base with its vcall offsets. */
static inline bool may_lack_vcall_offsets(const struct survey *survey, const struct site *site)
{
    return !survey->omits_vcall_offsets && site->vtable == NO_RECORD && site->is_construction &&
           (site->is_virtual_in_complete || !site->complete);
}

/* Settles which way the module is, if one such vtable has no room for them. */
void look_for_vcall_offsets(struct survey *survey);

/* Takes them, once the group before it has its end. */
void take_vcall_offsets(struct survey *survey, struct site *site);

#endif

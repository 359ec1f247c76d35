/*
 * Where one table's functions end and the next one's offsets begin. Only zeros make this hard: an
 * offset may be zero, and a slot that no call can reach may be null. Those are the destructors that
 * GCC leaves out of abstract classes and construction vtables, and the functions of a primary
 * virtual base that another subobject has taken for its own.
 */
#ifndef ZTI_DECODE_VTABLE_SEAMS_H
#define ZTI_DECODE_VTABLE_SEAMS_H

#include "decode/vtable/survey.h"

/* Moves each seam of the group in hand back over all that can only be offsets. */
void give_offsets_their_own(struct survey *survey);

/*
 * Then decides about the zeros, which `entries` has as functions, and notes what is doubtful.
 * A plain group needs no entries.
 */
bool settle_seams(struct survey *survey, zti_entry *entries);

/* Puts the doubts right, where other groups have since shown the answer. */
void settle_doubts(struct survey *survey);

#endif

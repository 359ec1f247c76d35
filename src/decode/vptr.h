/*
 * Which of the runtime's vtables a type_info's vptr points into. A symbol says so where there is
 * one. Otherwise the slot before the address point leads to the class's own type_info.
 */
#ifndef ZTI_DECODE_VPTR_H
#define ZTI_DECODE_VPTR_H

#include "decode/decoder.h"

enum { LONGEST_VTABLE_NAME = 64, RELATIVE_SLOT = 4, RELATIVE_ADDRESS_POINT = 2 * RELATIVE_SLOT };

void add_runtime_vtable(struct decoder *decoder, struct runtime_vtable vtable);
const struct runtime_vtable *runtime_vtable_at(const struct decoder *decoder, uint64_t place);

/* Settles whether the module holds a runtime, and how its vtables are laid out. */
void inspect_runtime_vtables(struct decoder *decoder);
void find_unnamed_runtime_vtables(struct decoder *decoder);

bool resolve_vptr(struct decoder *decoder, const struct pointer *vptr, zti_ref *ref);

#endif

/* AMD GPU processors. */
#ifndef ZTI_ABI_GPU_H
#define ZTI_ABI_GPU_H

#include "abi/target.h"

/* Sets the processor from a name such as "tahiti" or "gfx90a:xnack+". */
bool gpu_select(zti_target *target, const char *name, zti_error *error);

/* Sets the processor that the target's e_flags name, if any. */
void gpu_select_by_flags(zti_target *target);

void gpu_describe(const zti_target *target, zti_target_facts *facts);

#endif

/* AMD GPU processors. */
#ifndef ZTI_ABI_GPU_H
#define ZTI_ABI_GPU_H

#include "abi/target.h"

/* Sets the processor from a name such as "tahiti" or "gfx90a:xnack+". */
bool gpu_select(zti_target *target, const char *name, zti_error *error);

/* Sets the processor that the target's variant names, if any. */
void gpu_select_by_variant(zti_target *target);

bool gpu_select_code_object(zti_target *target, const char *version, zti_error *error);

/* The one chosen, else the newest; 0 for a target that has none. */
unsigned gpu_code_object_version(const zti_target *target);

void gpu_describe(const zti_target *target, zti_target_facts *facts);

#endif

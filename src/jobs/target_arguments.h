/* A target, as the commands that zti suggests must name it. */
#ifndef ZTI_JOBS_TARGET_ARGUMENTS_H
#define ZTI_JOBS_TARGET_ARGUMENTS_H

#include "abi/target.h"
#include "base/arena.h"

/* The options that make `zti emit` write for this target, each after a space. */
const char *target_arguments(struct arena *arena, const zti_target *target,
                             const zti_target_options *options, const char *like);

#endif

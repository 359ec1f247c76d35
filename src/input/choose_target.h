/* Which target a job is for: the one asked for, else that of its inputs, else the host. */
#ifndef ZTI_INPUT_CHOOSE_TARGET_H
#define ZTI_INPUT_CHOOSE_TARGET_H

#include "input/file.h"

/* `inferred` may be NULL. The result keeps its attributes in `arena`. */
bool choose_target(zti_target *target, struct arena *arena, const zti_target_options *options,
                   const zti_target *inferred, zti_error *error);

/* As file_target(), and with relative vtables if any of the file's modules shows them. */
bool infer_target(const zti_file *file, zti_target *target);

/* Whether `target` is known, and not just assumed, to be for another system than `own`. */
bool shows_other_system(const zti_target *target, const zti_target *own);

/* Fails for a file that was read for several architectures, which has no one target. */
bool has_one_slice(const zti_file *file, zti_error *error);

#endif

/* What `zti nm --json` or `zti nm --baseline` printed, read back into a module. */
#ifndef ZTI_INPUT_READ_BASELINE_H
#define ZTI_INPUT_READ_BASELINE_H

#include "decode/module.h"
#include "format/slices.h"

bool is_baseline(struct span text, struct read_options options);

/* The architectures that its records name. A module takes the records of its own. */
void baseline_slices(struct span text, struct slices *slices);

bool module_read_baseline(struct module *module, struct arena *arena, struct span text,
                          struct read_options options, zti_error *error);

#endif

/* What `zti nm --json` or `zti nm --baseline` printed, read back into a module. */
#ifndef ZTI_INPUT_READ_BASELINE_H
#define ZTI_INPUT_READ_BASELINE_H

#include "input/module.h"

bool is_baseline(struct span text, struct read_options options);

bool module_read_baseline(struct module *module, struct arena *arena, struct span text,
                          struct read_options options, zti_error *error);

#endif

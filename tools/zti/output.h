/* What `emit` and `fix` share: choosing the form of the output, and writing it. */
#ifndef ZTI_TOOL_OUTPUT_H
#define ZTI_TOOL_OUTPUT_H

#include "terminal.h"

#define OUTPUT_OPTIONS OPT_OUTPUT, OPT_FORMAT, OPT_STRONG, OPT_HIDDEN, OPT_VERSION_NODE

/* Everything but the selection. False after a complaint. */
bool emit_options_of(const struct arguments *arguments, zti_emit_options *options);

enum exit_status write_output(const struct arguments *arguments, const zti_target *target,
                              const zti_emit_options *options);

#endif

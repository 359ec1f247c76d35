/* What `emit` and `fix` share: choosing the form of the output, and writing it. */
#ifndef ZTI_TOOL_OUTPUT_H
#define ZTI_TOOL_OUTPUT_H

#include "terminal.h"

/* What to write: for one target, or for each slice of a universal file. */
struct output {
    const zti_target *targets[ZTI_MOST_ARCHS];
    zti_selection selections[ZTI_MOST_ARCHS];
    size_t count;
};

#define OUTPUT_OPTIONS OPT_OUTPUT, OPT_FORMAT, OPT_STRONG, OPT_HIDDEN, OPT_VERSION_NODE

/* Everything but the selection. False after a complaint. */
bool emit_options_of(const struct arguments *arguments, zti_emit_options *options);

enum exit_status write_output(const struct arguments *arguments, const struct output *output,
                              const zti_emit_options *options);

#endif

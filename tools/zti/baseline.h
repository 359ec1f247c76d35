/* `zti nm --baseline`: all that diff compares, in a form that is fit to commit. */
#ifndef ZTI_TOOL_BASELINE_H
#define ZTI_TOOL_BASELINE_H

#include "terminal.h"

enum exit_status print_baseline(const struct arguments *arguments);

#endif

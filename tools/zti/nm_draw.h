/* The class hierarchy, as a tree for the terminal or a graph for Graphviz. */
#ifndef ZTI_TOOL_NM_DRAW_H
#define ZTI_TOOL_NM_DRAW_H

#include "nm_select.h"

enum exit_status print_hierarchy(const struct filter *filter, zti_file *const *files, size_t count);

#endif

/* What --trace says that the linker opened, and took from archives. */
#ifndef ZTI_JOBS_LINK_TRACE_H
#define ZTI_JOBS_LINK_TRACE_H

#include "base/names.h"
#include "toolchain/linker_line.h"

struct trace {
    string_vec files; /* in the order of the linker's line */
    string_vec taken; /* "archive(member)", or a thin member's path; none if it is not told */
};

/*
 * gold and lld do not name an archive that gave nothing, and lld names the others late. So the
 * order is that of `line`, and the trace tells which file each -l really was.
 */
bool trace_read(struct trace *trace, struct arena *arena, struct span text,
                const struct linker_line *line, zti_error *error);
void trace_free(struct trace *trace);

#endif

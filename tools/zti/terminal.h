/* Talking to a person: safe text, colour, progress and complaints. */
#ifndef ZTI_TOOL_TERMINAL_H
#define ZTI_TOOL_TERMINAL_H

#include "arguments.h"

#include <stdio.h>

/* Sets up buffering and signals. */
void terminal_open();

/* Flushes standard output. Gives `status`, unless the output could not be written. */
enum exit_status terminal_close(enum exit_status status);

/*
 * `text` with control characters and invalid UTF-8 as \xNN. Everything that came from a file goes
 * through here, whatever the output format. The result lasts for the next seven calls.
 */
const char *shown(const char *text);

enum style { STYLE_PLAIN, STYLE_BOLD, STYLE_DIM, STYLE_RED, STYLE_YELLOW, STYLE_GREEN };

/* Prints `text`, in colour if `stream` is a terminal that wants it. */
void print_styled(FILE *stream, enum style style, const char *text);

/* The columns of standard output, or 0 if it is no terminal. */
size_t terminal_width();

/* `text` as shown(), cut to end with `ellipsis` if it is wider than `columns`. To be freed. */
char *shortened(const char *text, size_t columns, const char *ellipsis);

/* Shows how far a run over many files is, on a terminal, until the next output. */
void progress_show(size_t done, zti_strings files);
/* The same, as a zti_link's callback. A fault may then be in any of several files. */
void progress_draw(void *context, const zti_progress *progress);
void progress_clear();

enum exit_status complain(const char *message);

/* Both end the program if memory has run out. */
void *must(void *memory);
void *allocate(size_t count, size_t size);

/* The spelling of a symbol, or a copy of the symbol if it has none. To be freed. */
char *demangled(const char *symbol, unsigned flags);

static inline const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

static inline enum exit_status worse(enum exit_status a, enum exit_status b)
{
    return a > b ? a : b;
}

#endif

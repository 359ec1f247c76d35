/* Command lines: splitting, quoting and running them, without a shell. */
#ifndef ZTI_BASE_COMMAND_H
#define ZTI_BASE_COMMAND_H

#include "base/arena.h"
#include "base/source.h"
#include "base/vec.h"

/* Splits at spaces, honouring quotes and backslashes. Nothing is expanded. */
bool command_split(struct arena *arena, struct span line, string_vec *words, zti_error *error);

/* `word` as a shell must be given it. */
const char *command_quote(struct arena *arena, const char *word);

/* Runs `words` in the C locale, and collects its standard output and error. */
bool command_run(const string_vec *words, struct source *output, bool *succeeded, zti_error *error);

#endif

/* Command lines: splitting and quoting them, without a shell. */
#ifndef ZTI_BASE_COMMAND_H
#define ZTI_BASE_COMMAND_H

#include "base/arena.h"
#include "base/span.h"
#include "base/vec.h"

/* Splits at spaces, honouring quotes and backslashes. Nothing is expanded. */
bool command_split(struct arena *arena, struct span line, string_vec *words, zti_error *error);

/* `word` as a shell must be given it. */
const char *command_quote(struct arena *arena, const char *word);

/* The same, for a command that a person will copy: it holds nothing that must be escaped to show.
 */
const char *command_quote_shown(struct arena *arena, const char *word);

const char *command_join(struct arena *arena, const string_vec *words);

bool command_add(string_vec *words, const char *const *items, size_t count, zti_error *error);
#define COMMAND_ADD(words, error, ...)                                                             \
    command_add(words, (const char *const[]){__VA_ARGS__},                                         \
                COUNT_OF(((const char *const[]){__VA_ARGS__})), error)

/* Adds the words, with the contents of each @FILE in its place. */
bool command_expand(struct arena *arena, zti_strings given, string_vec *words, zti_error *error);

static inline zti_strings strings_of(const string_vec *words)
{
    return (zti_strings){words->items, words->count};
}

#endif

#include "base/command.h"

#include "base/buffer.h"
#include "base/str.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

/* Takes one word off `line`. False if a quote is left open. */
static bool take_word(struct span *line, struct buffer *word)
{
    char quote = '\0';
    size_t i = 0;
    for (; i < line->size && (quote || !is_space(line->data[i])); i++) {
        const char c = line->data[i];
        if (c == quote)
            quote = '\0';
        else if (!quote && (c == '\'' || c == '"'))
            quote = c;
        else if (c == '\\' && quote != '\'' && i + 1 < line->size)
            buffer_add(word, &line->data[++i], 1);
        else
            buffer_add(word, &c, 1);
    }
    *line = span_from(*line, i);
    return !quote;
}

bool command_split(struct arena *arena, struct span line, string_vec *words, zti_error *error)
{
    for (line = trim(line); line.size; line = trim(line)) {
        struct buffer word = {0};
        const bool closed = take_word(&line, &word);
        if (!VEC_PUSH(words, arena_adopt(arena, buffer_finish(&word, NULL))))
            return no_memory(error);
        if (!closed)
            return bad_argument(error, "a quote is not closed");
    }
    return arena_ok(arena, error);
}

const char *command_quote(struct arena *arena, const char *word)
{
    bool plain = word[0] != '\0';
    for (const char *c = word; *c; c++)
        plain &= is_identifier_char(*c) || strchr("+,-./:=@", *c) != NULL;
    if (plain)
        return word;
    struct buffer quoted = {0};
    buffer_add_text(&quoted, "'");
    for (const char *c = word; *c; c++)
        buffer_add(&quoted, *c == '\'' ? "'\\''" : c, *c == '\'' ? 4 : 1);
    buffer_add_text(&quoted, "'");
    return arena_adopt(arena, buffer_finish(&quoted, NULL));
}

/* exec takes `char *const *` for history's sake, and writes to none of it. */
static char **as_exec_vector(const char *const *items, size_t count)
{
    char **vector = calloc(count + 2, sizeof *vector);
    if (vector && count)
        memcpy(vector, items, count * sizeof *vector);
    return vector;
}

static char **c_locale_environment(char *setting)
{
    size_t count = 0;
    while (environ && environ[count])
        count++;
    char **vector = as_exec_vector((const char *const *)environ, count);
    for (size_t i = 0; vector && i <= count; i++)
        if (i == count || starts_with(vector[i], "LC_ALL="))
            vector[i] = setting;
    return vector;
}

/* Returns 0 or an errno value, as posix_spawn does. */
static int spawn(const string_vec *words, int output_fd, pid_t *child)
{
    char c_locale[] = "LC_ALL=C";
    char **arguments = as_exec_vector(words->items, words->count);
    char **environment = c_locale_environment(c_locale);
    posix_spawn_file_actions_t actions;
    int cause = ENOMEM;
    if (arguments && environment && posix_spawn_file_actions_init(&actions) == 0) {
        if (posix_spawn_file_actions_adddup2(&actions, output_fd, STDOUT_FILENO) == 0 &&
            posix_spawn_file_actions_adddup2(&actions, output_fd, STDERR_FILENO) == 0 &&
            posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0) == 0)
            cause = posix_spawnp(child, words->items[0], &actions, NULL, arguments, environment);
        posix_spawn_file_actions_destroy(&actions);
    }
    free(arguments);
    free(environment);
    return cause;
}

bool command_run(const string_vec *words, struct source *output, bool *succeeded, zti_error *error)
{
    const char *program = words->items[0];
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return fail_errno(error, ZTI_BAD_INPUT, program);
    pid_t child = 0;
    const int cause = spawn(words, ends[1], &child);
    close(ends[1]);
    const bool drained = !cause && source_drain(output, ends[0], program, error);
    close(ends[0]);
    if (cause) {
        errno = cause;
        return fail_errno(error, ZTI_BAD_INPUT, program);
    }
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    *succeeded = status == 0;
    return drained;
}

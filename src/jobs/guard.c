/* zti_check_output: the one guard that keeps a command from writing over what it reads. */
#include "base/output.h"
#include "base/path.h"
#include "base/str.h"
#include "format/archive.h"
#include "input/file.h"
#include "text/script.h"

#include <unistd.h>

static bool refuse(const char *path, const char *input, bool is_named, zti_error *error)
{
    if (is_named && equal(path, input))
        return fail(error, ZTI_BAD_OUTPUT, "%s is both an input and the output", path);
    return fail(error, ZTI_BAD_OUTPUT, "%s is both an input and the output: it is read %s %s", path,
                is_named ? "as" : "through", equal(input, "-") ? "standard input" : input);
}

static bool spare_input(const char *path, const struct stat *output, const char *input,
                        zti_error *error)
{
    struct stat status;
    const bool is_stdin = equal(input, "-");
    if ((is_stdin ? fstat(STDIN_FILENO, &status) : stat(input, &status)) != 0)
        return true;
    if (same_file(&status, output))
        return refuse(path, input, true, error);
    bool leads = false;
    return is_stdin || (file_leads_to(input, output, &leads, error) &&
                        (!leads || refuse(path, input, false, error)));
}

/* Whether a search for libraries could end at such a file, or be steered by it. */
static bool is_for_linking(struct arena *arena, const char *path, struct span bytes)
{
    return is_archive(bytes) || span_starts(bytes, "--- !tapi") ||
           !text_decode(arena, &bytes, nullptr) || is_script(bytes) ||
           matches_any("*.tbd */ld.so.conf */ld.so.conf.d/* */ld-musl-*.path",
                       path_real(arena, path));
}

/*
 * Which dependencies and runtimes a job reads is known only once it has run, and not then if it
 * failed. No report should replace any such file, so all are spared.
 */
static bool spare_libraries(const char *path, zti_error *error)
{
    struct arena arena = {};
    struct source source;
    zti_error cause;
    if (!source_open(&source, path, SOURCE_REGULAR, &cause))
        return cause.status != ZTI_NO_MEMORY || no_memory(error);
    const bool spared = is_for_linking(&arena, path, source.bytes);
    const bool ok = arena_ok(&arena, error);
    source_close(&source);
    arena_free(&arena);
    return ok && (!spared || fail(error, ZTI_BAD_OUTPUT,
                                  "%s may be both an input and the output: a report never replaces "
                                  "an object, a library or a linker script",
                                  path));
}

bool zti_check_output(const char *path, zti_strings inputs, unsigned flags, zti_error *error)
{
    struct stat output;
    if (equal(path, "-") || stat(path, &output) != 0 || !S_ISREG(output.st_mode))
        return true;
    for (size_t i = 0; i < inputs.count; i++)
        if (!spare_input(path, &output, inputs.items[i], error))
            return false;
    return !(flags & ZTI_OUTPUT_REPORT) || !output_replaces(path, &output) ||
           spare_libraries(path, error);
}

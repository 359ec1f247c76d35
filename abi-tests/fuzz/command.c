#include "fuzz.h"

#include "jobs/link/trace.h"
#include "toolchain/compiler_line.h"

/* The text is read as a compiler's line, as a linker's, and as the linker's trace. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const struct span text = {(const char *)data, size};
    struct arena arena = {0};
    string_vec words = {0};
    string_vec passed = {0};
    struct compiler_line compiler = {0};
    struct linker_line linker = {0};
    struct trace trace = {0};
    /* A response file would be whatever file the fuzzer came up with. */
    if (!span_contains(text, "@") && command_split(&arena, text, &words, NULL) &&
        compiler_line_read(&compiler, &arena, strings_of(&words), NULL) &&
        compiler_line_copy(&compiler, is_particular, &passed, NULL) &&
        compiler_line_for_linker(&compiler, &arena, &passed, NULL) &&
        linker_line_read(&linker, &arena, strings_of(&passed), NULL))
        trace_read(&trace, &arena, text, &linker, NULL);
    trace_free(&trace);
    linker_line_free(&linker);
    compiler_line_free(&compiler);
    free(passed.items);
    free(words.items);
    arena_free(&arena);
    return 0;
}

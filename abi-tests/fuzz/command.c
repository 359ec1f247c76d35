#include "fuzz.h"

#include "jobs/link/trace.h"
#include "toolchain/compiler_line.h"

/* The text is read as a compiler's line, as a linker's, and as the linker's trace. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const struct span text = {(const char *)data, size};
    struct arena arena = {};
    string_vec words = {};
    string_vec passed = {};
    struct compiler_line compiler = {};
    struct linker_line linker = {};
    struct trace trace = {};
    /* A response file would be whatever file the fuzzer came up with. */
    if (!span_contains(text, "@") && command_split(&arena, text, &words, nullptr) &&
        compiler_line_read(&compiler, &arena, strings_of(&words), nullptr) &&
        compiler_line_copy(&compiler, is_particular, &passed, nullptr) &&
        compiler_line_for_linker(&compiler, &arena, &passed, nullptr) &&
        linker_line_read(&linker, &arena, strings_of(&passed), nullptr))
        trace_read(&trace, &arena, text, &linker, nullptr);
    trace_free(&trace);
    linker_line_free(&linker);
    compiler_line_free(&compiler);
    free(passed.items);
    free(words.items);
    arena_free(&arena);
    return 0;
}

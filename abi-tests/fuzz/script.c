#include "fuzz.h"

#include "text/script.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    /* Only the parser: following the names would read whatever files the fuzzer came up with. */
    struct span text = {(const char *)data, size};
    struct arena arena = {};
    struct script script = {};
    if (text_open(&text, nullptr) && is_script(text))
        script_read(&arena, text, &script, nullptr);
    script_free(&script);
    arena_free(&arena);
    return 0;
}

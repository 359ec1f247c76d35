#include "fuzz.h"

#include "text/script.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    /* Only the parser: following the names would read whatever files the fuzzer came up with. */
    struct span text = {(const char *)data, size};
    struct arena arena = {0};
    struct script script = {0};
    if (text_open(&text, NULL) && is_script(text))
        script_read(&arena, text, &script, NULL);
    script_free(&script);
    arena_free(&arena);
    return 0;
}

#include "fuzz.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static zti_target *target;
    target = target ? target
                    : zti_target_new(&(zti_target_options){.triple = "x86_64-linux-gnu"}, nullptr);
    char *text = strndup((const char *)data, size);
    char *name = zti_mangle(target, text, 0, nullptr);
    char *spelling = name ? zti_demangle(name, 0, nullptr) : nullptr;
    char *again = spelling ? zti_mangle(target, spelling, 0, nullptr) : nullptr;
    if (name && (!again || strcmp(name, again) != 0))
        abort();
    zti_free(name);
    zti_free(spelling);
    zti_free(again);
    zti_free(zti_demangle(text, 0, nullptr));
    size_t length = 0;
    const zti_emit_options options = {.selection.types = text, .format = ZTI_FORMAT_C};
    zti_free(zti_emit(target, &options, &length, nullptr));
    zti_target_free(zti_target_new(&(zti_target_options){.triple = text}, nullptr));
    zti_target_free(
        zti_target_new(&(zti_target_options){.triple = "amdgcn", .cpu = text}, nullptr));
    free(text);
    return 0;
}

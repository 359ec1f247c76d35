/* `mangle` and `demangle`: one line out for each name in. */
#include "json.h"
#include "terminal.h"

/* With no target, demangles. */
static enum exit_status convert(const struct arguments *arguments, const zti_target *target)
{
    const bool as_json = given(arguments, OPT_JSON);
    const unsigned flags = given(arguments, OPT_SYMBOL) ? ZTI_MANGLE_SYMBOL : 0;
    enum exit_status status = EXIT_CLEAN;
    if (as_json) {
        document_open();
        list_open("names");
    }
    for (size_t i = 0; i < arguments->operands.count; i++) {
        const char *input = arguments->operands.items[i];
        zti_error error;
        char *output = target ? zti_mangle(target, input, flags, &error)
                              : zti_demangle(input, ZTI_DEMANGLE_VERBOSE, &error);
        if (!output) {
            status = complain(error.message);
        } else if (as_json) {
            json_object *record = record_new();
            put_text(record, "mangled", target ? output : input);
            put_text(record, "spelling", target ? input : output);
            list_add(record);
        } else {
            puts(shown(output));
        }
        zti_free(output);
    }
    if (as_json) {
        list_close();
        document_close();
    }
    return status;
}

static enum exit_status run_mangle(const struct arguments *arguments)
{
    zti_target *target = target_of(arguments);
    const enum exit_status status = target ? convert(arguments, target) : EXIT_TROUBLE;
    zti_target_free(target);
    return status;
}

static enum exit_status run_demangle(const struct arguments *arguments)
{
    return convert(arguments, nullptr);
}

const struct command mangle_command = {
    "mangle",
    "[OPTION]... TYPE...",
    "Turn C++ spellings of fundamental types into mangled names",
    "  zti mangle 'const _Float16 *' __fp16\n"
    "  zti mangle --symbol --target s390x-linux-gnu 'long double'\n",
    {OPT_SYMBOL, OPT_JSON, TARGET_OPTIONS},
    1,
    SIZE_MAX,
    run_mangle,
};

const struct command demangle_command = {
    "demangle",
    "NAME...",
    "Turn mangled type names and _ZTI or _ZTS symbols into C++",
    "  zti demangle PKDh _ZTIDF16b _ZTSSt9exception\n",
    {OPT_JSON},
    1,
    SIZE_MAX,
    run_demangle,
};

#include "output.h"

#include <string.h>

static enum exit_status run(const struct arguments *arguments)
{
    const zti_selection selection = {value_of(arguments, OPT_SET), value_of(arguments, OPT_TYPES)};
    if (!selection.set && !selection.types)
        return usage_error(arguments, "emit has no default set, because a second copy of what the "
                                      "runtime has can break a program.\n"
                                      "  To build a runtime:  zti emit --set abi -o rtti.o\n"
                                      "  To mend a program:   zti fix -o rtti.o app.o");
    if (selection.types && !selection.types[strspn(selection.types, ", ")])
        return usage_error(arguments, "--types names no type");
    zti_emit_options options;
    if (!emit_options_of(arguments, &options))
        return EXIT_TROUBLE;
    options.selection = selection;
    zti_target *target = target_of(arguments);
    const enum exit_status status =
        target ? write_output(arguments, target, &options) : EXIT_TROUBLE;
    zti_target_free(target);
    return status;
}

const struct command emit_command = {
    "emit",
    "-o OUT [TARGET] (--set SET | --types A,B)",
    "Write type_info for X, X* and X const*",
    "  zti emit --set abi -o abi.o\n"
    "  zti emit --types _Float16,__fp16 --target aarch64-linux-gnu -o rtti.a\n"
    "  zti emit --types _Float16 --target arm64-apple-macos -o rtti.c\n",
    {OPT_SET, OPT_TYPES, OUTPUT_OPTIONS, TARGET_OPTIONS},
    0,
    0,
    run,
};

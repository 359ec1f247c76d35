/* `zti emit`: writes the type_info of the types that it is given. */
#include "output.h"

/* To be like a universal file is to have each of its slices. */
static enum exit_status write_each_slice(const struct arguments *arguments, zti_selection selection,
                                         const zti_emit_options *options)
{
    zti_target_options wanted = target_options(arguments);
    const char *archs[ZTI_MOST_ARCHS] = {wanted.arch};
    const size_t count = wanted.like && !wanted.arch ? zti_file_archs(wanted.like, archs) : 0;
    zti_target *targets[ZTI_MOST_ARCHS] = {nullptr};
    struct output output = {};
    zti_error error;
    bool ok = true;
    for (size_t i = 0; ok && (i == 0 || i < count); i++, output.count++) {
        wanted.arch = archs[i];
        output.targets[i] = targets[i] = zti_target_new(&wanted, &error);
        output.selections[i] = selection;
        ok = targets[i] != nullptr;
    }
    const enum exit_status status =
        ok ? write_output(arguments, &output, options) : complain(error.message);
    for (size_t i = 0; i < output.count; i++)
        zti_target_free(targets[i]);
    return status;
}

static enum exit_status run(const struct arguments *arguments)
{
    const zti_selection selection = selection_of(arguments);
    if (!selection.set && !selection.types)
        return usage_error(arguments, "emit has no default set, because a second copy of what the "
                                      "runtime has can break a program.\n"
                                      "  To build a runtime:  zti emit --set abi -o rtti.o\n"
                                      "  To mend a program:   zti fix -o rtti.o app.o");
    zti_emit_options options;
    if (!check_types_option(arguments) || !emit_options_of(arguments, &options))
        return EXIT_TROUBLE;
    return write_each_slice(arguments, selection, &options);
}

const struct command emit_command = {
    "emit",
    "-o OUT (--set SET | --types A,B) [OPTION]...",
    "Write the type_info of X, X* and X const* for fundamental types X",
    "  zti emit --set abi -o abi.o\n"
    "  zti emit --types _Float16,__fp16 --target aarch64-linux-gnu -o rtti.a\n"
    "  zti emit --types _Float16 --target arm64-apple-macos13 -o rtti.o\n",
    {OPT_SET, OPT_TYPES, OUTPUT_OPTIONS, TARGET_OPTIONS},
    0,
    0,
    run,
};

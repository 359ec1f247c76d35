#include "output.h"
#include "reports.h"

#include <string.h>

static void print_advice(FILE *stream, const zti_gap *gap, const char *path, zti_format format)
{
    const zti_strings types = gap->spellings;
    fprintf(stream,
            types.count ? "Wrote %s, with the type_info of X, X* and X const* for: "
                        : "No type_info is missing, so %s is empty. It is safe to link.",
            shown(path));
    for (size_t i = 0; i < types.count; i++)
        fprintf(stream, "%s%s", i ? ", " : "", shown(types.items[i]));
    fputc('\n', stream);
    if (gap->kept)
        fprintf(stream, "%zu of them %s kept from the earlier %s; remove that to start afresh.\n",
                gap->kept, gap->kept == 1 ? "was" : "were", shown(path));
    if (gap->caveat)
        fprintf(stream, "Note: %s.\n", gap->caveat);
    if (!types.count || format > ZTI_FORMAT_C)
        return;
    if (gap->runtime)
        fprintf(stream, "The runtime is %s.\n", shown(gap->runtime));
    else
        fputs("No runtime could be read, so these were taken to be missing.\n", stream);
    fprintf(stream,
            "Link it after your own objects, so that it comes ahead of the runtime:\n  %s\n",
            shown(gap->link_command));
    if (gap->share_command)
        fprintf(
            stream,
            "This runtime compares type_info by address, so libraries must share one copy. For a\n"
            "library or plug-in, make this, and link it and the program against it with -lrtti:\n  "
            "%s\n",
            shown(gap->share_command));
}

static void print_json(const zti_gap *gap, const char *path)
{
    document_open();
    json_object *record = record_new();
    put_text(record, "output", path);
    put_text(record, "target", zti_target_describe(gap->target).triple);
    put_text(record, "runtime", gap->runtime);
    put_texts(record, "types", gap->spellings);
    put_number(record, "kept", gap->kept);
    put_optional(record, "share_command", gap->share_command);
    put_optional(record, "caveat", gap->caveat);
    document_add_fields(record);
    print_findings_json(&(struct reports){"fix", &gap->report, 1});
    document_close();
}

static enum exit_status run(const struct arguments *arguments)
{
    zti_emit_options emit;
    if (!emit_options_of(arguments, &emit))
        return EXIT_TROUBLE;
    const char *path = value_of(arguments, OPT_OUTPUT);
    const bool takes_stdout = strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0;
    if (takes_stdout && given(arguments, OPT_JSON))
        return usage_error(arguments, "--json and -o - both want standard output");
    const zti_fix_options options = {link_of(arguments),
                                     target_options(arguments),
                                     {value_of(arguments, OPT_SET), value_of(arguments, OPT_TYPES)},
                                     path};
    zti_error error;
    zti_gap *gap = zti_find_gap(&options, &error);
    if (!gap)
        return complain(error.message);
    /* An object with nothing new says that all is well, so it is not written beside an error. */
    const bool writes = gap->spellings.count > gap->kept || !gap->report->errors;
    emit.selection.types = gap->types;
    const enum exit_status written =
        writes ? write_output(arguments, gap->target, &emit) : EXIT_CLEAN;
    FILE *stream = takes_stdout ? stderr : stdout;
    if (written == EXIT_CLEAN && given(arguments, OPT_JSON)) {
        print_json(gap, writes ? path : NULL);
    } else if (written == EXIT_CLEAN) {
        if (writes && !given(arguments, OPT_QUIET))
            print_advice(stream, gap, takes_stdout ? "the output" : path, emit.format);
        print_diagnoses(stream, gap->report);
        if (gap->report->errors)
            fprintf(stream,
                    "zti fix cannot mend %s: it writes only the type_info of fundamental types, "
                    "beside a runtime.\n",
                    gap->report->errors == 1 ? "that" : "those");
    }
    const enum exit_status status =
        worse(written, gap->report->errors ? EXIT_FINDINGS : EXIT_CLEAN);
    zti_gap_free(gap);
    return status;
}

const struct command fix_command = {
    "fix",
    "-o OUT [TARGET] [--runtime FILE | --cxx COMMAND] [INPUT]...",
    "Write only the type_info that the inputs need and the runtime lacks",
    "  c++ app.cc 2>&1 | zti fix -o rtti.o -\n"
    "  zti fix -o rtti.o --cxx 'clang++ -stdlib=libc++' app.o libfoo.a\n"
    "  zti fix -o rtti.o --runtime old/libstdc++.so.6 app\n",
    {OUTPUT_OPTIONS, OPT_SET, OPT_TYPES, OPT_RUNTIME, OPT_CXX, OPT_SYSROOT, OPT_QUIET, OPT_JSON,
     TARGET_OPTIONS},
    0,
    SIZE_MAX,
    run,
};

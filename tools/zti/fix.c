#include "output.h"
#include "reports.h"

#include <string.h>

static void print_advice(FILE *stream, const zti_gap *gap, const char *path, zti_format format)
{
    const zti_strings types = gap->spellings;
    if (!types.count) {
        fprintf(stream, "Nothing is missing, so %s is empty. It is safe to link.\n", shown(path));
        return;
    }
    fprintf(stream, "Wrote %s, with the type_info of X, X* and X const* for: ", shown(path));
    for (size_t i = 0; i < types.count; i++)
        fprintf(stream, "%s%s", i ? ", " : "", shown(types.items[i]));
    if (gap->runtime)
        fprintf(stream, "\nThe runtime is %s.", shown(gap->runtime));
    fputs(gap->runtime ? "\n" : "\nNo runtime could be read, so these were taken to be missing.\n",
          stream);
    if (gap->caveat)
        fprintf(stream, "Note: %s.\n", gap->caveat);
    if (format > ZTI_FORMAT_C)
        return;
    fprintf(stream,
            "Link it after your own objects, so that it comes ahead of the runtime:\n  %s ... %s\n",
            shown(gap->compiler), shown(path));
    if (!gap->share_one_copy)
        return;
    const bool is_elf = strcmp(zti_target_describe(gap->target).object_format, "ELF") == 0;
    const bool is_archive = format == ZTI_FORMAT_ARCHIVE;
    fprintf(stream,
            "This runtime compares type_info by address, so libraries must share one copy. For a\n"
            "library or plug-in, make this, and link it and the program against it with -lrtti:\n"
            "  %s -shared -fPIC %s%s%s -o librtti.%s\n",
            shown(gap->compiler), is_archive ? "-Wl,--whole-archive " : "", shown(path),
            is_archive ? " -Wl,--no-whole-archive" : "", is_elf ? "so" : "dylib");
}

static void print_json(const zti_gap *gap, const char *path)
{
    document_open();
    json_object *record = record_new();
    put_text(record, "output", path);
    put_text(record, "target", zti_target_describe(gap->target).triple);
    put_text(record, "runtime", gap->runtime);
    put_texts(record, "types", gap->spellings);
    put_flag(record, "share_one_copy", gap->share_one_copy);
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
    const zti_fix_options options = {link_of(arguments), target_options(arguments),
                                     value_of(arguments, OPT_TYPES), path};
    zti_error error;
    zti_gap *gap = zti_find_gap(&options, &error);
    if (!gap)
        return complain(error.message);
    /* An empty object says that all is well, so it is not written beside an error. */
    const bool writes = gap->spellings.count || !gap->report->errors;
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
    {OUTPUT_OPTIONS, OPT_TYPES, OPT_RUNTIME, OPT_CXX, OPT_SYSROOT, OPT_QUIET, OPT_JSON,
     TARGET_OPTIONS},
    0,
    SIZE_MAX,
    run,
};

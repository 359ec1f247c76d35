/* `zti fix`: writes what the runtime lacks, and says how to link it. */
#include "findings.h"
#include "output.h"
#include "reports.h"

#include <string.h>
#include <sys/stat.h>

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

/* The gap of one target, or of each slice of universal inputs. */
struct gaps {
    zti_gap *items[ZTI_MOST_ARCHS];
    const zti_report *reports[ZTI_MOST_ARCHS];
    struct output output;
    size_t errors;
    bool has_news;
};

static void put_gap(json_object *record, const zti_gap *gap)
{
    put_text(record, "target", zti_target_describe(gap->target).triple);
    put_text(record, "runtime", gap->runtime);
    put_texts(record, "types", gap->spellings);
    put_number(record, "kept", gap->kept);
    put_optional(record, "share_command", gap->share_command);
    put_optional(record, "caveat", gap->caveat);
}

static void print_json(const struct gaps *gaps, const char *path)
{
    const size_t count = gaps->output.count;
    document_open();
    json_object *record = record_new();
    put_text(record, "output", path);
    put_gap(record, gaps->items[0]);
    json_object *slices = count > 1 ? put_array(record, "slices") : nullptr;
    for (size_t i = 0; slices && i < count; i++)
        put_gap(append_record(slices), gaps->items[i]);
    document_add_fields(record);
    print_findings_json(&(struct reports){"fix", gaps->reports, count});
    document_close();
}

/* `path` is NULL if there is nothing to say of the output. */
static void print_gaps(FILE *stream, const struct gaps *gaps, const char *path, zti_format format)
{
    for (size_t i = 0; i < gaps->output.count; i++) {
        const zti_gap *gap = gaps->items[i];
        if (gaps->output.count > 1 && (path || gap->report->finding_count))
            fprintf(stream, "For %s:\n", zti_target_describe(gap->target).triple);
        if (path)
            print_advice(stream, gap, path, format);
        print_diagnoses(stream, gap->report);
    }
    if (gaps->errors)
        fprintf(stream,
                "zti fix cannot mend %s: it writes only the type_info of fundamental types, "
                "beside a runtime.\n",
                gaps->errors == 1 ? "that" : "those");
}

/* zti_find_gap sees one slice at a time, so it cannot tell that another would be left out. */
static bool keeps_slices(const char *path, const char *const *archs, size_t count, zti_error *error)
{
    const char *earlier[ZTI_MOST_ARCHS];
    const size_t earlier_count = zti_file_archs(path, earlier);
    size_t kept = 0;
    for (size_t i = 0; i < earlier_count; i++)
        for (size_t j = 0; j < count; j++)
            kept += strcmp(earlier[i], archs[j]) == 0;
    if (earlier_count < 2 || kept == earlier_count)
        return true;
    snprintf(error->message, sizeof error->message,
             "%s is a universal file, and would lose a slice; give universal inputs without "
             "--target or --arch, or name another output",
             path);
    return false;
}

/* Each slice reads the inputs anew, and all but the first would find a pipe empty. */
static bool can_read_again(zti_strings inputs, zti_error *error)
{
    struct stat status;
    for (size_t i = 0; i < inputs.count; i++)
        if (strcmp(inputs.items[i], "-") == 0 ||
            (stat(inputs.items[i], &status) == 0 && S_ISFIFO(status.st_mode))) {
            snprintf(error->message, sizeof error->message,
                     "a pipe cannot be read for each slice of a universal file; save it first");
            return false;
        }
    return true;
}

static bool find_gaps(const struct arguments *arguments, struct gaps *gaps, zti_error *error)
{
    zti_fix_options options = {link_of(arguments), target_options(arguments),
                               selection_of(arguments), value_of(arguments, OPT_OUTPUT)};
    const zti_target_options *target = &options.target;
    const char *archs[ZTI_MOST_ARCHS] = {target->arch};
    const size_t count = target->triple || target->arch ? 0
                         : target->like                 ? zti_file_archs(target->like, archs)
                                                        : zti_link_archs(&options.link, archs);
    if (count > 1 && !can_read_again(options.link.inputs, error))
        return false;
    for (size_t i = 0; i == 0 || i < count; i++, gaps->output.count++) {
        options.target.arch = archs[i];
        zti_gap *gap = gaps->items[i] = zti_find_gap(&options, error);
        if (!gap)
            return false;
        gaps->reports[i] = gap->report;
        gaps->output.targets[i] = gap->target;
        gaps->output.selections[i].types = gap->types;
        gaps->errors += gap->report->errors;
        gaps->has_news |= gap->spellings.count > gap->kept;
    }
    return keeps_slices(options.output, archs, count, error);
}

static enum exit_status write_and_tell(const struct arguments *arguments, const struct gaps *gaps,
                                       const zti_emit_options *emit, bool takes_stdout)
{
    const char *path = value_of(arguments, OPT_OUTPUT);
    /* An object with nothing new says that all is well, so it is not written beside an error. */
    const bool writes = gaps->has_news || !gaps->errors;
    if (writes && write_output(arguments, &gaps->output, emit) != EXIT_CLEAN)
        return EXIT_TROUBLE;
    const char *name = takes_stdout ? "the output" : path;
    if (given(arguments, OPT_JSON))
        print_json(gaps, writes ? path : nullptr);
    else
        print_gaps(takes_stdout ? stderr : stdout, gaps,
                   writes && !given(arguments, OPT_QUIET) ? name : nullptr, emit->format);
    return gaps->errors ? EXIT_FINDINGS : EXIT_CLEAN;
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
    struct gaps gaps = {};
    zti_error error;
    const bool is_found = find_gaps(arguments, &gaps, &error);
    progress_clear();
    const enum exit_status status =
        is_found ? write_and_tell(arguments, &gaps, &emit, takes_stdout) : complain(error.message);
    for (size_t i = 0; i < gaps.output.count; i++)
        zti_gap_free(gaps.items[i]);
    return status;
}

const struct command fix_command = {
    "fix",
    "-o OUT [--runtime FILE | --cxx COMMAND] [OPTION]... [FILE | LOG]...",
    "Write only the type_info that the inputs need and the runtime lacks",
    "  clang++ app.cc 2>&1 | zti fix -o rtti.o -\n"
    "  zti fix -o rtti.o --cxx 'clang++ -stdlib=libc++' app.o libfoo.a\n"
    "  zti fix -o rtti.o --runtime old/libstdc++.so.6 app\n",
    {OUTPUT_OPTIONS, OPT_SET, OPT_TYPES, OPT_RUNTIME, OPT_CXX, OPT_SYSROOT, OPT_QUIET, OPT_JSON,
     TARGET_OPTIONS},
    0,
    SIZE_MAX,
    run,
    .own_help = {[OPT_SET] = "also need what compilers expect of core, abi, gcc, clang or all",
                 [OPT_TYPES] = "also need these, as C++ spellings or mangled codes"},
};

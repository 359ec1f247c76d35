/* `zti diff`: reads the two files, and has changes.c print what differs. */
#include "changes.h"
#include "reports.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

struct input {
    const char *path, *arch;
    zti_file *file;
    zti_error error;
};

static void *read_input(void *argument)
{
    struct input *input = argument;
    input->file = zti_file_read_arch(input->path, input->arch, ZTI_READ_MAPPED | ZTI_READ_VTABLES,
                                     &input->error);
    return nullptr;
}

static bool is_large(const char *path)
{
    enum { WORTH_A_THREAD = 8 << 20 };
    struct stat status;
    return stat(path, &status) == 0 && status.st_size >= WORTH_A_THREAD;
}

/* Reading is most of the work, so two large files are read at once. */
static void read_both(struct input inputs[2])
{
    pthread_t thread;
    const bool is_parallel = is_large(inputs[0].path) && is_large(inputs[1].path) &&
                             pthread_create(&thread, nullptr, read_input, &inputs[0]) == 0;
    if (!is_parallel)
        read_input(&inputs[0]);
    read_input(&inputs[1]);
    if (is_parallel)
        pthread_join(thread, nullptr);
}

static char *message_of(const zti_change *change)
{
    char *text = nullptr;
    size_t size = 0;
    FILE *stream = must(open_memstream(&text, &size));
    fprintf(stream, "%s ", change->change);
    print_change_words(stream, change);
    const bool is_whole = !ferror(stream);
    return must(fclose(stream) == 0 && is_whole ? text : nullptr);
}

/* Each change is a failed case. An allowed one is a skipped case, as is what was not decided. */
static enum exit_status write_cases(const struct arguments *arguments, const zti_changes *changes,
                                    zti_strings failures)
{
    const size_t count = changes ? changes->count : 0;
    zti_finding *findings = allocate(count + 1, sizeof *findings);
    char **messages = allocate(count, sizeof *messages);
    zti_report report = {findings, count, .file = arguments->operands.items[1]};
    for (size_t i = 0; i < count; i++) {
        const zti_change *change = &changes->items[i];
        messages[i] = message_of(change);
        findings[i] = (zti_finding){messages[i], change->allowed ? ZTI_WARNING : ZTI_ERROR,
                                    .file = report.file, .symbol = "", .message = messages[i]};
        ++*(change->allowed ? &report.warnings : &report.errors);
    }
    char doubts[LONGEST_DOUBTS];
    if (changes && describe_doubts(changes, given(arguments, OPT_STRICT), doubts)) {
        findings[count] = (zti_finding){"undecided", ZTI_WARNING, .file = report.file, .symbol = "",
                                        .message = doubts + strlen("; ")};
        report.finding_count++;
        report.warnings++;
    }
    const zti_report *const items[] = {&report};
    const enum exit_status status =
        write_junit(arguments, &(struct reports){"diff", items, changes ? 1 : 0, failures});
    for (size_t i = 0; i < count; i++)
        free(messages[i]);
    free(messages);
    free(findings);
    return status;
}

static enum exit_status run(const struct arguments *arguments)
{
    const zti_strings paths = arguments->operands;
    const zti_diff_options options = {given(arguments, OPT_BREAKING), arguments->values[OPT_ALLOW],
                                      value_of(arguments, OPT_SYSROOT),

                                      given(arguments, OPT_STRICT)};
    if (!check_output_options(arguments))
        return EXIT_TROUBLE;
    struct input inputs[] = {{paths.items[0], value_of(arguments, OPT_ARCH)},
                             {paths.items[1], value_of(arguments, OPT_ARCH)}};
    read_both(inputs);
    const char *failures[COUNT_OF(inputs)];
    size_t failed = 0;
    for (size_t i = 0; i < COUNT_OF(inputs); i++)
        if (!inputs[i].file)
            failures[failed++] = inputs[i].error.message;
    zti_error error;
    zti_changes *changes =
        failed ? nullptr : zti_diff_with(inputs[0].file, inputs[1].file, &options, &error);
    if (!failed && !changes)
        failures[failed++] = error.message;
    if (changes && count_undecided(changes))
        failures[failed++] =
            "cannot decide without a library that is re-exported; put it beside "
            "the file, or say where it is with DYLD_LIBRARY_PATH, DYLD_FRAMEWORK_PATH or --sysroot";
    enum exit_status status = changes && count_unallowed(changes) ? EXIT_FINDINGS : EXIT_CLEAN;
    for (size_t i = 0; i < failed; i++)
        status = complain(failures[i]);
    if (changes && given(arguments, OPT_JSON))
        print_changes_json(changes);
    else if (changes && !machine_output(arguments))
        print_changes(changes, &options);
    if (given(arguments, OPT_JUNIT))
        status = worse(status, write_cases(arguments, changes, (zti_strings){failures, failed}));
    zti_changes_free(changes);
    zti_file_free(inputs[0].file);
    zti_file_free(inputs[1].file);
    return status;
}

const struct command diff_command = {
    "diff",
    "[OPTION]... OLD NEW",
    "Compare the RTTI and vtables of two files, baselines or symbol lists",
    "  zti diff libfoo.so.1 build/libfoo.so\n"
    "  zti diff --breaking --allow 'foo::detail::*' baseline.json build/libfoo.so\n"
    "  zti diff baseline_symbols.txt libstdc++.so.6\n",
    {OPT_BREAKING, OPT_STRICT, OPT_ALLOW, OPT_ARCH, OPT_SYSROOT, OPT_JSON, OPT_JUNIT},
    2,
    2,
    run,
    .own_help = {[OPT_STRICT] = "what the files cannot decide counts as breaking",
                 [OPT_ALLOW] = "accept a type, a function, a scope::* or a kind of change",
                 [OPT_SYSROOT] = "the SDK that holds re-exported libraries"},
};

/* `zti link`: passes signals and messages between the user and zti_launch_link. */
#include "findings.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static volatile sig_atomic_t caught;

static void note_signal(int signal_number)
{
    caught = signal_number;
}

/* A signal that the caller ignores, as nohup does, stays ignored. */
static void catch_signals()
{
    static const int signals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM};
    const struct sigaction noting = {.sa_handler = note_signal};
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        struct sigaction before;
        if (sigaction(signals[i], nullptr, &before) == 0 && before.sa_handler != SIG_IGN)
            sigaction(signals[i], &noting, nullptr);
    }
    signal(SIGCHLD, SIG_DFL);
}

static enum exit_status become(zti_strings command)
{
    char **words = allocate(command.count + 1, sizeof *words);
    memcpy(words, command.items, command.count * sizeof *words);
    execvp(command.items[0], words);
    const int cause = errno;
    free(words);
    fprintf(stderr, "zti: %s: %s\n", shown(command.items[0]), strerror(cause));
    return (enum exit_status)(cause == ENOENT ? 127 : 126);
}

static void print_mended(const zti_launch *launch)
{
    fprintf(stderr, "zti: %s: added the type_info of ", shown(launch->file));
    for (size_t i = 0; i < launch->mended.count; i++)
        fprintf(stderr, "%s%s", i ? ", " : "", shown(launch->mended.items[i]));
    fprintf(stderr, ", which the C++ runtime lacks%s%s\n", launch->caveat ? "; " : "",
            launch->caveat ? launch->caveat : "");
}

static void print_launch(const zti_launch *launch, bool is_quiet)
{
    fwrite(launch->output.data, 1, launch->output.size, stdout);
    fflush(stdout);
    fwrite(launch->messages.data, 1, launch->messages.size, stderr);
    if (caught)
        return;
    if (launch->mended.count && (!is_quiet || launch->caveat))
        print_mended(launch);
    print_diagnoses(stderr, launch->report);
    for (size_t i = 0; i < launch->report->failures.count; i++)
        complain(launch->report->failures.items[i]);
}

static enum exit_status run(const struct arguments *arguments)
{
    const zti_launch_options options = {
        .command = arguments->operands,
        .no_mend = given(arguments, OPT_NO_MEND),
        .types = value_of(arguments, OPT_TYPES),
        .share = value_of(arguments, OPT_SHARE),
        .support_only = given(arguments, OPT_SUPPORT_ONLY),
        .signal = &caught,
        .read_flags = ZTI_READ_MAPPED,
    };
    /* zti ignores these two, and the command must not inherit that. */
    signal(SIGPIPE, SIG_DFL);
    signal(SIGXFSZ, SIG_DFL);
    if (!options.support_only && !zti_command_links(options.command))
        return become(options.command);
    catch_signals();
    zti_error error;
    zti_launch *launch = zti_launch_link(&options, &error);
    if (!launch)
        return complain(error.message);
    /* Whole lines, so that those of links in parallel do not run into each other. */
    static char buffer[BUFSIZ];
    setvbuf(stderr, buffer, _IOLBF, sizeof buffer);
    print_launch(launch, given(arguments, OPT_QUIET));
    const int signal_number = launch->signal;
    const int exit_code = launch->exit_code;
    zti_launch_free(launch);
    fflush(stderr);
    if (signal_number) {
        signal(signal_number, SIG_DFL);
        raise(signal_number);
    }
    return (enum exit_status)exit_code;
}

const struct command link_command = {
    "link",
    "[OPTION]... [--] COMMAND...",
    "Run a compiler, and mend or explain a link that lacks RTTI",
    "  zti link c++ main.o -L. -lfoo -o app\n"
    "  make CXX='zti link c++'\n"
    "  cmake -DCMAKE_CXX_LINKER_LAUNCHER='zti;link' ..\n",
    {OPT_QUIET, OPT_NO_MEND, OPT_TYPES, OPT_SHARE, OPT_SUPPORT_ONLY},
    1,
    SIZE_MAX,
    run,
    .runs_operands = true,
    .own_help = {[OPT_TYPES] = "add these if the runtime lacks them, needed or not"},
};

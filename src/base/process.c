#include "base/process.h"

#include "base/source.h"
#include "base/str.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <termios.h>
#include <time.h>
#include <unistd.h>

/* NOLINTNEXTLINE(readability-redundant-declaration): POSIX puts it in no header */
extern char **environ;

enum { MESSAGES, OUTPUT, STREAMS };
enum { OURS, THEIRS };
enum {
    PATIENCE_MS = 100,
    LATE_SECONDS = 2,
    CANNOT_RUN = 126,
    NOT_A_COMMAND = 127,
    BY_SIGNAL = 128
};

struct child {
    pid_t pid;
    int ends[STREAMS][2]; /* -1 where closed */
    const volatile sig_atomic_t *signal;
    int signal_sent;
    bool has_ended;
    int status;
};

static void close_end(int *fd)
{
    if (*fd >= 0)
        close(*fd);
    *fd = -1;
}

static bool keep_from_children(const int ends[2])
{
    return fcntl(ends[OURS], F_SETFD, FD_CLOEXEC) == 0 &&
           fcntl(ends[THEIRS], F_SETFD, FD_CLOEXEC) == 0;
}

static bool open_pipe(int ends[2])
{
    return pipe(ends) == 0 && keep_from_children(ends);
}

/* Compilers colour and wrap their messages only for a terminal. */
static bool open_terminal(int ends[2])
{
    struct termios modes;
    struct winsize size;
    if (tcgetattr(STDERR_FILENO, &modes) != 0)
        return false;
    modes.c_oflag &= ~(tcflag_t)OPOST; /* the real terminal will do that */
    ends[OURS] = posix_openpt(O_RDWR | O_NOCTTY);
    const bool is_open = ends[OURS] >= 0 && grantpt(ends[OURS]) == 0 && unlockpt(ends[OURS]) == 0;
    char name[128];
    if (is_open && ptsname_r(ends[OURS], name, sizeof name) == 0)
        ends[THEIRS] = open(name, O_RDWR | O_NOCTTY);
    if (ends[THEIRS] < 0 || tcsetattr(ends[THEIRS], TCSANOW, &modes) != 0 ||
        !keep_from_children(ends)) {
        close_end(&ends[OURS]);
        close_end(&ends[THEIRS]);
        return false;
    }
    if (ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0)
        (void)ioctl(ends[THEIRS], TIOCSWINSZ, &size);
    return true;
}

static bool user_has_one_stream()
{
    struct stat output;
    struct stat messages;
    return fstat(STDOUT_FILENO, &output) == 0 && fstat(STDERR_FILENO, &messages) == 0 &&
           same_file(&output, &messages);
}

static bool open_streams(struct child *child, unsigned flags)
{
    const bool as_user = flags & PROCESS_AS_USER;
    const bool is_one = (flags & PROCESS_ONE_STREAM) || (as_user && user_has_one_stream());
    return ((as_user && open_terminal(child->ends[MESSAGES])) ||
            open_pipe(child->ends[MESSAGES])) &&
           (is_one || open_pipe(child->ends[OUTPUT]));
}

/* exec takes `char *const *` for history's sake, and writes to none of it. */
static char **as_exec_vector(const char *const *items, size_t count)
{
    char **vector = calloc(count + 2, sizeof *vector);
    if (vector && count)
        memcpy(vector, items, count * sizeof *vector);
    return vector;
}

static char **environment_with(char *locale)
{
    size_t count = 0;
    while (environ && environ[count])
        count++;
    char **vector = as_exec_vector((const char *const *)environ, count);
    for (size_t i = 0; vector && locale && i <= count; i++)
        if (i == count || starts_with(vector[i], "LC_ALL="))
            vector[i] = locale;
    return vector;
}

static bool redirect(posix_spawn_file_actions_t *actions, const struct child *child,
                     struct process_setup setup)
{
    const int messages = child->ends[MESSAGES][THEIRS];
    const int output = child->ends[OUTPUT][THEIRS] < 0 ? messages : child->ends[OUTPUT][THEIRS];
    const char *input = setup.input || (setup.flags & PROCESS_AS_USER) ? setup.input : "/dev/null";
    return posix_spawn_file_actions_adddup2(actions, output, STDOUT_FILENO) == 0 &&
           posix_spawn_file_actions_adddup2(actions, messages, STDERR_FILENO) == 0 &&
           (!input ||
            posix_spawn_file_actions_addopen(actions, STDIN_FILENO, input, O_RDONLY, 0) == 0);
}

/* Returns 0 or an errno value, as posix_spawn does. */
static int start(struct child *child, const string_vec *words, struct process_setup setup)
{
    if (!open_streams(child, setup.flags))
        return errno;
    char c_locale[] = "LC_ALL=C";
    char **arguments = as_exec_vector(words->items, words->count);
    char **environment = environment_with(setup.flags & PROCESS_AS_USER ? nullptr : c_locale);
    posix_spawn_file_actions_t actions;
    int cause = ENOMEM;
    if (arguments && environment && posix_spawn_file_actions_init(&actions) == 0) {
        if (redirect(&actions, child, setup))
            cause = posix_spawnp(&child->pid, words->items[0], &actions, nullptr, arguments,
                                 environment);
        posix_spawn_file_actions_destroy(&actions);
    }
    free(arguments);
    free(environment);
    return cause;
}

static void pass_on_signal(struct child *child)
{
    const int signal_number = child->signal ? *child->signal : 0;
    if (signal_number != child->signal_sent && !child->has_ended)
        kill(child->pid, signal_number);
    child->signal_sent = signal_number;
}

static void reap(struct child *child, int options)
{
    const pid_t ended = waitpid(child->pid, &child->status, options);
    child->has_ended = ended > 0 || (ended < 0 && errno != EINTR);
}

static void read_some(int *fd, struct buffer *buffer)
{
    char bytes[16 << 10];
    const ssize_t size = read(*fd, bytes, sizeof bytes);
    if (size > 0)
        buffer_add(buffer, bytes, (size_t)size);
    else if (size == 0 || errno != EINTR)
        close_end(fd);
}

/*
 * A filter that the child started may write after it has ended, and a daemon may do so for ever. So
 * from then on, a silence ends the wait, and so do a few seconds.
 */
static void listen_to(struct child *child, struct outcome *outcome)
{
    int *const fds[] = {&child->ends[MESSAGES][OURS], &child->ends[OUTPUT][OURS]};
    struct buffer *const buffers[] = {&outcome->messages, &outcome->output};
    time_t last_alive = time(nullptr);
    while (*fds[MESSAGES] >= 0 || *fds[OUTPUT] >= 0) {
        pass_on_signal(child);
        struct pollfd polled[] = {{*fds[MESSAGES], POLLIN}, {*fds[OUTPUT], POLLIN}};
        const int ready = poll(polled, STREAMS, PATIENCE_MS);
        for (size_t i = 0; ready > 0 && i < STREAMS; i++)
            if (polled[i].revents)
                read_some(fds[i], buffers[i]);
        if (child->has_ended && (ready <= 0 || time(nullptr) - last_alive > LATE_SECONDS))
            break;
        if (!child->has_ended) {
            last_alive = time(nullptr);
            reap(child, WNOHANG);
        }
    }
    while (!child->has_ended) {
        pass_on_signal(child);
        reap(child, 0);
    }
}

void outcome_set_signal(struct outcome *outcome, int signal_number)
{
    outcome->signal = signal_number;
    outcome->exit_code = BY_SIGNAL + signal_number;
}

bool process_run(const string_vec *words, struct process_setup setup, struct outcome *outcome,
                 zti_error *error)
{
    /* If the status is lost, as when SIGCHLD is ignored, it must not read as success. */
    struct child child = {.ends = {{-1, -1}, {-1, -1}}, .signal = setup.signal, .status = -1};
    *outcome = (struct outcome){};
    const int cause = start(&child, words, setup);
    for (size_t i = 0; i < STREAMS; i++)
        close_end(&child.ends[i][THEIRS]);
    if (!cause)
        listen_to(&child, outcome);
    for (size_t i = 0; i < STREAMS; i++)
        close_end(&child.ends[i][OURS]);
    if (cause) {
        outcome->exit_code = cause == ENOENT ? NOT_A_COMMAND : CANNOT_RUN;
        errno = cause;
        return cause == ENOMEM ? no_memory(error)
                               : fail_errno(error, ZTI_BAD_INPUT, words->items[0]);
    }
    if (child.status == -1)
        return bad_input(error, "%s: its exit status was lost", words->items[0]);
    if (WIFSIGNALED(child.status))
        outcome_set_signal(outcome, WTERMSIG(child.status));
    else
        outcome->exit_code = WEXITSTATUS(child.status);
    return !(outcome->output.failed || outcome->messages.failed) || no_memory(error);
}

void outcome_free(struct outcome *outcome)
{
    free(outcome->output.items);
    free(outcome->messages.items);
    *outcome = (struct outcome){};
}

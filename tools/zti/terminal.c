#include "terminal.h"

#include <errno.h>
#include <locale.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>
#include <wchar.h>
#include <wctype.h>
#if HAVE_XLOCALE_H
#include <xlocale.h>
#endif

enum { SHOWN_RESULTS = 8, MANY_FILES = 8 };

static char *shown_results[SHOWN_RESULTS];
static locale_t utf8;
static bool progress_visible;
static const char *volatile current_file;

static void write_now(const char *text)
{
    const ssize_t ignored = write(STDERR_FILENO, text, strlen(text));
    (void)ignored;
}

static void on_shrunken_file(int)
{
    const char *file = current_file;
    write_now("zti: ");
    write_now(file ? file : "an input file");
    write_now(": changed while it was being read\n");
    _exit(EXIT_TROUBLE);
}

void terminal_open()
{
    static char buffer[64 << 10];
    setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
    flockfile(stdout); /* for good, since taking a lock that is held costs little */
    signal(SIGBUS, on_shrunken_file);
    /* As errors from write(), these two get a message and the right exit status. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

enum exit_status terminal_close(enum exit_status status)
{
    progress_clear();
    if (fflush(stdout) == 0 && !ferror(stdout))
        return status;
    /* A reader such as head that has seen enough needs no message. */
    if (errno != EPIPE)
        fprintf(stderr, "zti: standard output: %s\n", strerror(errno));
    return EXIT_TROUBLE;
}

void *must(void *memory)
{
    if (!memory)
        exit((int)complain("out of memory"));
    return memory;
}

void *allocate(size_t count, size_t size)
{
    return must(calloc(count ? count : 1, size));
}

static bool is_plain(char c)
{
    return (unsigned char)(c - ' ') <= '~' - ' ';
}

/* Eight bytes at a time: the top bit of each ends up set if the byte is not plain. */
static bool is_all_plain(const char *text)
{
    const uint64_t ones = UINT64_MAX / 0xff;
    const size_t length = strlen(text);
    uint64_t others = 0;
    for (size_t i = 0; length < sizeof others && i < length; i++)
        others |= is_plain(text[i]) ? 0 : 0x80;
    for (size_t i = 0; length >= sizeof others && i < length; i += sizeof others) {
        uint64_t word = 0;
        memcpy(&word, text + (i + sizeof word < length ? i : length - sizeof word), sizeof word);
        others |= word | (word + ones) | (word - ' ' * ones);
    }
    return !(others & 0x80 * ones);
}

/* The length of the character at `text` if it is fit to show, else 0. */
static size_t character_length(const char *text)
{
    utf8 = utf8 ? utf8 : newlocale(LC_CTYPE_MASK, UTF8_LOCALE, (locale_t)0);
    const locale_t before = uselocale(utf8);
    wchar_t wide = 0;
    const size_t length = mbrtowc(&wide, text, strnlen(text, (size_t)MB_CUR_MAX), &(mbstate_t){});
    /* These count as printable, yet they reorder the text around them. */
    const bool is_bidi = (wide >= 0x202a && wide <= 0x202e) || (wide >= 0x2066 && wide <= 0x2069);
    const bool is_fit = length <= (size_t)MB_CUR_MAX && iswprint((wint_t)wide) && !is_bidi;
    uselocale(before);
    return is_fit ? length : 0;
}

const char *shown(const char *text)
{
    static size_t turn;
    if (is_all_plain(text))
        return text;
    char **result = &shown_results[turn++ % SHOWN_RESULTS];
    char *escaped = allocate(strlen(text) + 1, strlen("\\xNN"));
    for (char *end = escaped; *text;) {
        const size_t length = is_plain(*text) ? 1 : character_length(text);
        if (length)
            end = (char *)memcpy(end, text, length) + length;
        else
            end += snprintf(end, sizeof "\\xNN", "\\x%02x", (unsigned char)*text);
        text += length ? length : 1;
    }
    free(*result);
    return *result = escaped;
}

static bool is_capable_terminal(FILE *stream)
{
    static int answers[2] = {-1, -1};
    int *answer = &answers[stream == stderr];
    if (*answer < 0) {
        const char *term = getenv("TERM");
        *answer = !(term && strcmp(term, "dumb") == 0) && isatty(fileno(stream));
    }
    return *answer;
}

void print_styled(FILE *stream, enum style style, const char *text)
{
    static const char *const codes[] = {[STYLE_BOLD] = "1",
                                        [STYLE_DIM] = "2",
                                        [STYLE_RED] = "1;31",
                                        [STYLE_YELLOW] = "1;33",
                                        [STYLE_GREEN] = "1;32"};
    const char *no_colour =
        style != STYLE_PLAIN && is_capable_terminal(stream) ? getenv("NO_COLOR") : "1";
    if (no_colour && no_colour[0])
        fputs(shown(text), stream);
    else
        fprintf(stream, "\033[%sm%s\033[0m", codes[style], shown(text));
}

size_t terminal_width()
{
    enum { USUAL_WIDTH = 80 };
    if (!isatty(STDOUT_FILENO))
        return 0;
    const char *variable = getenv("COLUMNS");
    const long wanted = variable ? strtol(variable, nullptr, 10) : 0;
    struct winsize size = {};
    if (wanted > 0)
        return (size_t)wanted;
    return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : USUAL_WIDTH;
}

/* How much of `text`, which is fit to show, takes at most `*columns`; takes that off them. */
static size_t bytes_within(const char *text, size_t *columns)
{
    size_t length = 0;
    while (text[length]) {
        wchar_t wide = 0;
        const size_t size = mbrtowc(&wide, text + length, (size_t)MB_CUR_MAX, &(mbstate_t){});
        const bool is_valid = size <= (size_t)MB_CUR_MAX && wcwidth(wide) >= 0;
        const size_t width = is_valid ? (size_t)wcwidth(wide) : 1;
        if (width > *columns)
            break;
        *columns -= width;
        length += is_valid ? size : 1;
    }
    return length;
}

char *shortened(const char *text, size_t columns, const char *ellipsis)
{
    text = shown(text);
    size_t left = columns;
    if (!text[bytes_within(text, &left)])
        return must(strdup(text));
    bytes_within(ellipsis, &columns);
    const size_t length = bytes_within(text, &columns);
    const size_t size = length + strlen(ellipsis) + 1;
    char *cut = allocate(size, 1);
    snprintf(cut, size, "%.*s%s", (int)length, text, ellipsis);
    return cut;
}

void progress_show(size_t done, zti_strings files)
{
    const char *file = files.items[done];
    current_file = is_all_plain(file) ? file : nullptr;
    progress_draw(nullptr, &(zti_progress){ZTI_READING, file, done, files.count});
}

/* Ten times a second, and at the first and the last of many files. */
static bool is_progress_due(const zti_progress *progress)
{
    enum { PAUSE_MS = 100 };
    static int64_t next;
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    const int64_t now = (int64_t)time.tv_sec * 1000 + time.tv_nsec / 1'000'000;
    const bool is_edge = progress->stage == ZTI_READING && progress->total >= MANY_FILES &&
                         (!progress->done || progress->done + 1 == progress->total);
    const bool is_due = is_edge || (next && now >= next);
    next = is_due || !next ? now + PAUSE_MS : next;
    return is_due;
}

void progress_draw(void *, const zti_progress *progress)
{
    static const char *const stages[] = {
        [ZTI_LISTING] = "listing", [ZTI_READING] = "reading", [ZTI_JUDGING] = "judging"};
    if (!is_capable_terminal(stderr) || !is_progress_due(progress))
        return;
    fflush(stdout);
    char total[sizeof "/18446744073709551615"] = "";
    if (progress->total)
        snprintf(total, sizeof total, "/%zu", progress->total);
    const char *slash = strrchr(progress->file, '/');
    fprintf(stderr, "\r\033[K%s [%zu%s] %.50s", stages[progress->stage], progress->done + 1, total,
            shown(slash ? slash + 1 : progress->file));
    progress_visible = true;
}

void progress_clear()
{
    if (progress_visible)
        fputs("\r\033[K", stderr);
    progress_visible = false;
}

enum exit_status complain(const char *message)
{
    progress_clear();
    fflush(stdout);
    fprintf(stderr, "zti: %s\n", shown(message));
    return EXIT_TROUBLE;
}

char *demangled(const char *symbol, unsigned flags)
{
    zti_error error;
    char *text = zti_demangle(symbol, flags, &error);
    return must(text || error.status == ZTI_NO_MEMORY ? text : strdup(symbol));
}

/* Times the library's calls within one process, for benchmark.sh. */
#include <stdio.h>
#include <time.h>
#include <zti/zti.h>

struct inputs {
    const zti_target *host;
    const char *runtime, *large, *older, *program;
};

static bool mangle(const struct inputs *inputs, unsigned flags)
{
    char *name = zti_mangle(inputs->host, "const _Float16 *", flags, nullptr);
    const bool ok = name != nullptr;
    zti_free(name);
    return ok;
}

static bool emit(const struct inputs *inputs, unsigned format)
{
    size_t size = 0;
    zti_free(zti_emit(inputs->host, &(zti_emit_options){.selection.set = "all", .format = format},
                      &size, nullptr));
    return size != 0;
}

static bool verify(const struct inputs *inputs, unsigned flags)
{
    zti_report *report =
        zti_verify(inputs->runtime, &(zti_verify_options){.read_flags = flags}, nullptr);
    const bool ok = report != nullptr;
    zti_report_free(report);
    return ok;
}

static bool read_large(const struct inputs *inputs, unsigned flags)
{
    zti_file *file = zti_file_read(inputs->large, flags, nullptr);
    const bool ok = file != nullptr;
    zti_file_free(file);
    return ok;
}

static bool diff(const struct inputs *inputs, unsigned flags)
{
    zti_file *before = zti_file_read(inputs->older, flags, nullptr);
    zti_file *after = zti_file_read(inputs->large, flags, nullptr);
    zti_changes *changes = before && after ? zti_diff(before, after, nullptr) : nullptr;
    const bool ok = changes != nullptr;
    zti_changes_free(changes);
    zti_file_free(before);
    zti_file_free(after);
    return ok;
}

static bool audit(const struct inputs *inputs, unsigned flags)
{
    const zti_link link = {.inputs = {&inputs->program, 1}, .read_flags = flags};
    zti_report *report = zti_audit(&link, nullptr, nullptr);
    const bool ok = report != nullptr;
    zti_report_free(report);
    return ok;
}

static const struct {
    const char *name;
    bool (*call)(const struct inputs *, unsigned);
    unsigned argument;
    bool reads; /* and so is timed mapped too */
} calls[] = {
    {"zti_mangle", mangle},
    {"zti_emit, set all", emit, ZTI_FORMAT_OBJECT},
    {"zti_emit, set all, as an archive", emit, ZTI_FORMAT_ARCHIVE},
    {"zti_verify of libstdc++.so.6", verify, .reads = true},
    {"zti_file_read of libLLVM", read_large, .reads = true},
    {"zti_file_read of libLLVM, with vtables", read_large, ZTI_READ_VTABLES, true},
    {"Reading libLLVM 19 and 22 with vtables, and zti_diff", diff, ZTI_READ_VTABLES, true},
    {"zti_audit of clang", audit, .reads = true},
};

static double seconds()
{
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* In microseconds; 0 if the call fails. */
static double mean_time(size_t call, const struct inputs *inputs, unsigned flags)
{
    const double start = seconds();
    unsigned rounds = 0;
    for (; seconds() - start < 0.5; rounds++)
        if (!calls[call].call(inputs, calls[call].argument | flags))
            return 0;
    return (seconds() - start) * 1e6 / rounds;
}

int main(int argc, char **argv)
{
    if (argc != 5)
        return 2;
    zti_target *host = zti_target_new(&(zti_target_options){}, nullptr);
    const struct inputs inputs = {host, argv[1], argv[2], argv[3], argv[4]};
    bool ok = host != nullptr;
    puts("\n| Library call | By default, µs | Mapped, µs | Ratio |\n|---|---|---|---|");
    for (size_t i = 0; ok && i < sizeof calls / sizeof calls[0]; i++) {
        const double plain = mean_time(i, &inputs, 0);
        const double mapped = calls[i].reads ? mean_time(i, &inputs, ZTI_READ_MAPPED) : plain;
        ok = plain > 0 && mapped > 0;
        if (calls[i].reads)
            printf("| %s | %.0f | %.0f | %.1fx |\n", calls[i].name, plain, mapped, plain / mapped);
        else
            printf("| %s | %.1f | | |\n", calls[i].name, plain);
    }
    zti_target_free(host);
    return ok ? 0 : 1;
}

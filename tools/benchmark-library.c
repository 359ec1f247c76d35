/* Times the library's calls within one process, for benchmark.sh. */
#include <stdio.h>
#include <time.h>
#include <zti/zti.h>

struct inputs {
    const zti_target *host;
    const char *runtime, *large;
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

static const struct {
    const char *name;
    bool (*call)(const struct inputs *, unsigned);
    unsigned argument;
} calls[] = {
    {"zti_mangle", mangle, 0},
    {"zti_emit, set all", emit, ZTI_FORMAT_OBJECT},
    {"zti_emit, set all, as an archive", emit, ZTI_FORMAT_ARCHIVE},
    {"zti_verify of libstdc++.so.6", verify, 0},
    {"zti_verify of libstdc++.so.6, mapped", verify, ZTI_READ_MAPPED},
    {"zti_file_read of libLLVM", read_large, 0},
    {"zti_file_read of libLLVM, mapped", read_large, ZTI_READ_MAPPED},
};

static double seconds()
{
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    zti_target *host = zti_target_new(&(zti_target_options){}, nullptr);
    const struct inputs inputs = {host, argv[1], argv[2]};
    bool ok = host != nullptr;
    puts("\n| Library call | Microseconds |\n|---|---|");
    for (size_t i = 0; ok && i < sizeof calls / sizeof calls[0]; i++) {
        const double start = seconds();
        unsigned rounds = 0;
        for (; ok && seconds() - start < 0.5; rounds++)
            ok = calls[i].call(&inputs, calls[i].argument);
        printf("| %s | %.1f |\n", calls[i].name, (seconds() - start) * 1e6 / rounds);
    }
    zti_target_free(host);
    return ok ? 0 : 1;
}

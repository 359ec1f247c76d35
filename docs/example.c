/* Says what a runtime lacks, and writes the type_info of half for the same target. */
#include <stdio.h>
#include <zti/zti.h>

static bool list_errors(const char *runtime, zti_error *error)
{
    zti_report *report = zti_verify(runtime, &(zti_verify_options){.selection.set = "abi"}, error);
    if (!report)
        return false;
    for (size_t i = 0; i < report->finding_count; i++)
        if (report->findings[i].severity == ZTI_ERROR)
            printf("%s: %s\n", report->findings[i].code, report->findings[i].type);
    zti_report_free(report);
    return true;
}

static bool write_half(const char *runtime, zti_error *error)
{
    zti_target *target = zti_target_new(&(zti_target_options){.like = runtime}, error);
    if (!target)
        return false;
    size_t size = 0;
    void *object = zti_emit(target, &(zti_emit_options){.selection.types = "half"}, &size, error);
    const bool written = object && zti_write_file("half.o", object, size, error);
    zti_free(object);
    zti_target_free(target);
    return written;
}

int main(int argc, char **argv)
{
    zti_error error = {ZTI_BAD_ARGUMENT, "usage: example RUNTIME"};
    if (argc == 2 && list_errors(argv[1], &error) && write_half(argv[1], &error))
        return 0;
    fprintf(stderr, "%s\n", error.message);
    return 2;
}

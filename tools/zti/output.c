#include "output.h"

#include <string.h>
#include <unistd.h>

static const struct {
    const char *name;
    zti_format format;
} formats[] = {
    {"o", ZTI_FORMAT_OBJECT},
    {"object", ZTI_FORMAT_OBJECT},
    {"a", ZTI_FORMAT_ARCHIVE},
    {"archive", ZTI_FORMAT_ARCHIVE},
    {"c", ZTI_FORMAT_C},
    {"cc", ZTI_FORMAT_C},
    {"cpp", ZTI_FORMAT_C},
    {"cxx", ZTI_FORMAT_C},
    {"map", ZTI_FORMAT_VERSION_SCRIPT},
    {"txt", ZTI_FORMAT_LIST},
    {"list", ZTI_FORMAT_LIST},
};

static bool find_format(const char *name, zti_format *format)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (strcmp(name + (name[0] == '.'), formats[i].name) == 0) {
            *format = formats[i].format;
            return true;
        }
    return false;
}

bool emit_options_of(const struct arguments *arguments, zti_emit_options *options)
{
    const char *path = value_of(arguments, OPT_OUTPUT);
    const char *name = value_of(arguments, OPT_FORMAT);
    *options = (zti_emit_options){
        .strong = given(arguments, OPT_STRONG),
        .hidden = given(arguments, OPT_HIDDEN),
        .version_node = value_of(arguments, OPT_VERSION_NODE),
    };
    if (!path || !path[0])
        return !usage_error(arguments, "say where to write, with -o OUT");
    if (name && !find_format(name, &options->format))
        return !usage_error(arguments, "unknown format '%s'; the formats are o, a, c, map and txt",
                            shown(name));
    if (!name && strrchr(path, '.'))
        find_format(strrchr(path, '.'), &options->format);
    if (strcmp(path, "-") == 0 && options->format <= ZTI_FORMAT_ARCHIVE && isatty(STDOUT_FILENO))
        return !usage_error(
            arguments, "an object does not belong on a terminal; redirect it, or use --format c");
    return true;
}

/* A linker refuses a mixture of versions, and compilers differ in the one that they choose. */
static void name_code_object_version(const struct arguments *arguments, const zti_target *target)
{
    const unsigned version = zti_target_describe(target).code_object_version;
    if (version && given(arguments, OPT_TARGET) && !given(arguments, OPT_CODE_OBJECT))
        fprintf(stderr,
                "zti: chose code object version %u; to link with objects of another, "
                "give --code-object-version or --like\n",
                version);
}

enum exit_status write_output(const struct arguments *arguments, const struct output *output,
                              const zti_emit_options *options)
{
    zti_error error;
    size_t size = 0;
    void *bytes = zti_emit_universal(output->targets, output->selections, output->count, options,
                                     &size, &error);
    const bool written =
        bytes && zti_write_file(value_of(arguments, OPT_OUTPUT), bytes, size, &error);
    zti_free(bytes);
    if (written && options->format <= ZTI_FORMAT_ARCHIVE)
        name_code_object_version(arguments, output->targets[0]);
    return written ? EXIT_CLEAN : complain(error.message);
}

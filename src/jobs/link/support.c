#include "jobs/link/support.h"

#include "base/str.h"
#include "input/choose_target.h"
#include "toolchain/question.h"

static bool target_of_file(struct link_job *job, const char *path, zti_target *target)
{
    zti_error cause = {ZTI_OK};
    const bool ok =
        choose_target(target, job->arena, &(zti_target_options){.like = path}, nullptr, &cause);
    job->arena->failed |= cause.status == ZTI_NO_MEMORY;
    return ok;
}

/* Under LTO there may be nothing to read but the start-up files, and without those, libraries. */
static bool target_of_inputs(struct link_job *job, zti_target *target)
{
    const struct driver *driver = &job->driver;
    for (size_t i = 0; i < driver->libraries.count; i++)
        if (ends_with(driver->libraries.items[i], ".o") &&
            target_of_file(job, driver->libraries.items[i], target))
            return true;
    for (size_t i = 0; i < driver->link.inputs.count; i++)
        if (driver->link.inputs.items[i].path &&
            target_of_file(job, driver->link.inputs.items[i].path, target))
            return true;
    return false;
}

/* It is the runtime's vtables that the type_info must point into. */
static void follow_runtime(struct link_job *job, zti_target *target)
{
    const string_vec *runtimes = &job->driver.runtimes;
    zti_target runtime;
    for (size_t i = 0; job->driver.family == SET_CLANG && i < runtimes->count; i++)
        if (target_of_file(job, runtimes->items[i], &runtime))
            target->relative_vtables |= runtime.relative_vtables;
}

bool find_link_target(struct link_job *job, struct link_target *found, zti_error *error)
{
    const struct driver *driver = &job->driver;
    zti_target named;
    const bool is_named = driver->triple && target_from_triple(&named, driver->triple, nullptr);
    /* Only ELF has markings that an object must repeat, and that no triple gives. */
    const bool is_inferred =
        (!is_named || (named.system & ANY_ELF)) && target_of_inputs(job, &found->target);
    if (is_inferred) {
        driver_refine(driver, &found->target);
        follow_runtime(job, &found->target);
    } else if (is_named) {
        found->target = named;
    } else if (!choose_target(&found->target, job->arena, &(zti_target_options){}, nullptr,
                              error)) {
        return false;
    }
    found->takes_object = (is_inferred || (is_named && driver->is_triple_exact)) &&
                          !zti_target_describe(&found->target).no_object;
    return arena_ok(job->arena, error);
}

static const char *write_file(struct link_job *job, const zti_target *target,
                              const zti_emit_options *options, zti_error *error)
{
    size_t size = 0;
    char *bytes = zti_emit(target, options, &size, error);
    /* The C is valid C++ too, which spares a warning from a C++ driver. */
    const char *name = arena_format(job->arena, "zti-rtti-%u.%s", ++job->files_written,
                                    options->format == ZTI_FORMAT_C ? "cc" : "o");
    const char *path =
        bytes ? scratch_write(&job->scratch, job->arena, name, (struct span){bytes, size}, error)
              : nullptr;
    zti_free(bytes);
    return path;
}

static bool write_for_architecture(struct link_job *job, const char *architecture,
                                   const zti_emit_options *options, string_vec *words,
                                   zti_error *error)
{
    const struct question question = {&job->line, job->arena, job->options->signal};
    const char *triple = ask_apple_triple(&question, architecture, error);
    zti_target target;
    const char *path = triple && target_from_triple(&target, triple, error)
                           ? write_file(job, &target, options, error)
                           : nullptr;
    return path && COMMAND_ADD(words, error, arena_format(job->arena, "-Xarch_%s", architecture),
                               arena_format(job->arena, "-Wl,%s", path));
}

bool write_support(struct link_job *job, const struct link_target *target, zti_emit_options options,
                   string_vec *words, zti_error *error)
{
    const struct compiler_line *line = &job->line;
    options.format = target->takes_object ? ZTI_FORMAT_OBJECT : ZTI_FORMAT_C;
    if (!target->takes_object || line->architectures.count < 2) {
        const char *path = write_file(job, &target->target, &options, error);
        return path && COMMAND_ADD(words, error, path);
    }
    bool ok = true;
    for (size_t i = 0; ok && i < line->architectures.count; i++)
        ok = write_for_architecture(job, line->architectures.items[i], &options, words, error);
    return ok;
}

bool find_runtime_gap(struct link_job *job, zti_fix_options options, struct type_set *types,
                      zti_error *error)
{
    options.link.cxx = options.link.cxx ? options.link.cxx : command_as_cxx(job);
    options.link.read_flags = job->options->read_flags;
    zti_gap *gap = arena_ok(job->arena, error) ? zti_find_gap(&options, error) : nullptr;
    const bool ok =
        gap && set_select(types, gap->target, (zti_selection){.types = gap->types}, error);
    zti_gap_free(gap);
    return ok;
}

#include "jobs/link/requested_support.h"

#include "abi/layout.h"
#include "base/path.h"
#include "base/str.h"
#include "input/file.h"
#include "jobs/link/support.h"

#include <errno.h>

struct support {
    struct link_target target;
    struct type_set types;
    zti_emit_options options;
};

/* A static runtime is private to each module, and so is whatever points into it. */
static bool shares(const struct link_job *job)
{
    return job->options->share && job->driver.linker->shared_ending &&
           !has_private_runtime(&job->driver);
}

/* A shared library holds all that any compiler may miss, so that any project can use any other's.
 */
static bool choose_support(struct link_job *job, struct support *support, zti_error *error)
{
    if (!ask_driver(job, error) || !find_link_target(job, &support->target, error))
        return false;
    const zti_launch_options *options = job->options;
    const bool has_runtime = job->driver.runtimes.count != 0;
    const bool wants_all = options->share || (options->support_only && !options->types);
    const zti_selection selection = {wants_all && has_runtime ? "all" : nullptr, options->types};
    if ((selection.set || selection.types) &&
        !find_runtime_gap(job, (zti_fix_options){.selection = selection}, &support->types, error))
        return false;
    support->options.selection.types =
        set_as_argument(job->arena, &support->types, &support->target.target);
    return true;
}

/* The name is the runtime's and the machine's, so that a process takes whichever it meets first. */
static const char *shared_name(struct link_job *job)
{
    const struct driver *driver = &job->driver;
    struct buffer name = {};
    buffer_format(&name, "libzti_support_%s", compares_addresses(driver) ? "libcxx" : "libstdcxx");
    if (driver->link.machine)
        buffer_format(&name, "_%s", driver->link.machine);
    buffer_add_text(&name, driver->linker->shared_ending);
    return arena_adopt(job->arena, buffer_finish(&name, nullptr));
}

static bool defines(const struct module *module, const char *code)
{
    for (size_t i = 0; i < module->records.count; i++)
        if (is_own(&module->records.items[i]) &&
            equal(name_in(module->records.items[i].symbol), code))
            return true;
    return false;
}

static bool serves(const struct module *module, const struct support *support)
{
    bool has_all =
        module_is_linked(module) && targets_compatible(&module->target, &support->target.target);
    for (size_t i = 0; has_all && i < support->types.codes.list.count; i++)
        has_all = defines(module, support->types.codes.list.items[i]);
    return has_all;
}

static bool is_up_to_date(const struct link_job *job, const char *path,
                          const struct support *support)
{
    zti_file *file =
        file_read(path, (struct read_options){DEPTH_FUNDAMENTAL, READ_REGULAR}, nullptr, nullptr);
    const bool has_each_slice = file && file->modules.count >= job->line.architectures.count;
    bool is_enough = false;
    for (size_t i = 0; has_each_slice && i < file->modules.count; i++)
        is_enough |= serves(&file->modules.items[i], support);
    zti_file_free(file);
    return is_enough;
}

static bool copy_file(const char *from, const char *to, zti_error *error)
{
    struct source source;
    if (!source_open(&source, from, SOURCE_REGULAR, error))
        return false;
    const bool ok = zti_write_file(to, source.bytes.data, source.bytes.size, error);
    source_close(&source);
    return ok;
}

/* Flags meant for the user's own code, such as a version script, stay out of this link. */
static const char *link_shared(struct link_job *job, const struct support *support,
                               const char *name, zti_error *error)
{
    const struct driver *driver = &job->driver;
    const char *made = scratch_path(&job->scratch, job->arena, name, error);
    string_vec words = {};
    const bool ok =
        made && write_support(job, &support->target, support->options, &words, error) &&
        command_add(&words, driver->runtimes.items, driver->runtimes.count, error) &&
        command_split(job->arena, span_of(driver->linker->share_flags), &words, error) &&
        COMMAND_ADD(&words, error, "-fPIC", "-o", made,
                    arena_format(job->arena, "-Wl,%s%s", driver->linker->soname, name)) &&
        run_compiler(job, &words, error);
    free(words.items);
    return ok ? made : nullptr;
}

/* Links in parallel may all make it. It is replaced whole, and not once another has done so. */
static const char *provide_shared(struct link_job *job, struct support *support, zti_error *error)
{
    const char *folder = job->options->share;
    const char *name = shared_name(job);
    const char *path = arena_format(job->arena, "%s/%s", folder, name);
    if (is_up_to_date(job, path, support))
        return path;
    if (mkdir(folder, 0777) != 0 && errno != EEXIST) {
        (void)fail_errno(error, ZTI_BAD_OUTPUT, folder);
        return nullptr;
    }
    const char *made = link_shared(job, support, name, error);
    return made && (is_up_to_date(job, path, support) || copy_file(made, path, error)) ? path
                                                                                       : nullptr;
}

/* It comes first, ahead of the archives that need it, so --as-needed must not judge it. */
static bool add_shared(struct link_job *job, struct support *support, zti_error *error)
{
    const struct linker *linker = job->driver.linker;
    const char *path = provide_shared(job, support, error);
    return path &&
           add_linker_options(&job->line, job->arena, linker->before_kept, &job->added, error) &&
           COMMAND_ADD(&job->added, error, path) &&
           add_linker_options(&job->line, job->arena, linker->after_kept, &job->added, error);
}

bool add_requested_support(struct link_job *job, zti_error *error)
{
    struct support support = {};
    const bool ok =
        choose_support(job, &support, error) &&
        (!support.types.codes.list.count ||
         (shares(job) ? add_shared(job, &support, error)
                      : write_support(job, &support.target, support.options, &job->added, error)));
    set_free(&support.types);
    return ok;
}

/* Where there is no one object to write, the compiler makes it from C. */
static const char *make_object(struct link_job *job, struct support *support, zti_error *error)
{
    support->target.takes_object &= job->line.architectures.count < 2;
    string_vec words = {};
    bool ok = write_support(job, &support->target, support->options, &words, error);
    const char *path = ok ? words.items[0] : nullptr;
    if (ok && !support->target.takes_object) {
        path = scratch_path(&job->scratch, job->arena, "compiled.o", error);
        ok = path && COMMAND_ADD(&words, error, "-fPIC", "-c", "-o", path) &&
             run_compiler(job, &words, error);
    }
    free(words.items);
    return ok ? path : nullptr;
}

bool write_support_only(struct link_job *job, zti_error *error)
{
    struct support support = {};
    const char *path = nullptr;
    if (choose_support(job, &support, error))
        path = shares(job) && support.types.codes.list.count ? provide_shared(job, &support, error)
                                                             : make_object(job, &support, error);
    set_free(&support.types);
    return path && copy_file(path, job->line.output, error);
}

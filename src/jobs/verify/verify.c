/* zti_verify: reads the files, settles the target and the set, and has them judged. */
#include "abi/apple.h"
#include "base/path.h"
#include "base/str.h"
#include "input/choose_target.h"
#include "jobs/target_arguments.h"
#include "jobs/verify/judge.h"
#include "jobs/verify/provider.h"
#include "toolchain/driver.h"

#define VERIFY_CODES "missing hidden version size vptr name flags pointee extra no-runtime"

struct verification {
    const zti_verify_options *options;
    struct report *report;
    zti_error *error;
    VEC(zti_file *) files; /* in link order: the support objects, then the runtime */
    struct driver driver;
    struct definitions definitions;
    struct type_set set;
    zti_target target;
    const char *arch; /* the slice to judge, once anything has told it */
};

static void learn_arch(struct verification *job, const char *triple)
{
    zti_target target;
    if (!job->arch && triple && target_from_triple(&target, triple, nullptr) &&
        apple_arch_of(&target))
        job->arch = apple_arch_of(&target)->name;
}

static bool add_file(struct verification *job, const char *path)
{
    const struct search search = {job->driver.sysroot,
                                  {job->driver.directories.items, job->driver.directories.count}};
    zti_file *file = file_read(
        path,
        (struct read_options){DEPTH_FUNDAMENTAL, job->options->read_flags & READ_MAPPED, job->arch},
        &search, job->error);
    if (!file)
        return false;
    if (!VEC_PUSH(&job->files, file)) {
        zti_file_free(file);
        return no_memory(job->error);
    }
    if (!has_one_slice(file, job->error))
        return false;
    for (size_t i = 0; i < file->modules.count; i++) {
        const struct module *module = &file->modules.items[i];
        if (module->info.kind == ZTI_MODULE_PROGRAM && !module->has_symtab &&
            (!module->linkage.dependency_count ||
             (module->holds_runtime && !module->exports_runtime)))
            return bad_input(
                job->error,
                "%s: %s no symbol table; use it unstripped, or list its RTTI with zti nm",
                file->path,
                module->linkage.dependency_count ? "a program with its own copy of the runtime and"
                                                 : "a statically linked program with");
    }
    return definitions_add(&job->definitions, file, job->error);
}

static const zti_file *runtime_file(const struct verification *job)
{
    return job->files.items[job->files.count - 1];
}

static bool has_own(const zti_file *file)
{
    for (size_t i = 0; i < file->modules.count; i++)
        for (size_t j = 0; j < file->modules.items[i].records.count; j++)
            if (is_own(&file->modules.items[i].records.items[j]))
                return true;
    return false;
}

static const char *providing_dependency(const struct verification *job)
{
    return find_providing_dependency(&job->report->arena, runtime_file(job), job->driver.sysroot,
                                     job->options->read_flags & ZTI_READ_MAPPED);
}

static bool add_compilers_runtime(struct verification *job)
{
    struct driver *driver = &job->driver;
    if (!driver_ask(driver, &job->report->arena, job->options->cxx, job->error))
        return false;
    if (driver->not_found)
        return bad_input(job->error, "'%s' links %s, which was not found", driver->command,
                         driver->not_found);
    if (!driver->runtimes.count)
        return bad_input(job->error, "'%s' links no C++ runtime; is it a C compiler?",
                         driver->command);
    learn_arch(job, driver->triple);
    for (size_t i = 0; i < driver->runtimes.count; i++)
        if (!add_file(job, driver->runtimes.items[i]))
            return false;
    const char *provider = has_own(runtime_file(job)) ? nullptr : providing_dependency(job);
    return !provider || !strchr(provider, '/') || !is_regular_file(provider) ||
           add_file(job, provider);
}

/* The runtime's own vtables, if among the files, have the last word on their layout. */
static bool check_machines(struct verification *job)
{
    for (size_t i = 0; i < job->files.count; i++) {
        const zti_file *file = job->files.items[i];
        for (size_t j = 0; j < file->modules.count; j++) {
            const struct module *module = &file->modules.items[j];
            if (module_has_contents(module) && !targets_compatible(&module->target, &job->target))
                return bad_input(job->error, "%s: is for %s, not %s",
                                 module_name(&job->report->arena, module), module->target.triple,
                                 job->target.triple);
            if (module->holds_runtime)
                job->target.relative_vtables = module->target.relative_vtables;
        }
    }
    return true;
}

/* Settles what is still open about long double, and says what had to be guessed. */
static const char *assumption_about(struct verification *job, bool has_image)
{
    const zti_target_options *options = &job->options->target;
    zti_target *target = &job->target;
    const bool has_own_code = set_has(&job->definitions.types, target->long_double.code);
    /* The compilers disagree here, so whichever of the two codes the file has is right. */
    const char *other = target->row->gcc_long_double;
    if (other && !options->long_double && !has_own_code && set_has(&job->definitions.types, other))
        target->long_double.code = other;
    if (options->triple || options->arch || options->long_double)
        return nullptr;
    if (!has_image && !options->like)
        return SAY(job->report,
                   "a list names no target, so the host's was assumed (%s); give --target if it is "
                   "another",
                   target->triple);
    const bool may_matter =
        target_is_powerpc(target) || (target->row->processor == X86_64 && !has_own_code);
    if (!target->assumed_glibc || !may_matter)
        return nullptr;
    return SAY(job->report,
               "nothing says which C library it is for, so long double was assumed to be "
               "glibc's '%s'; give --target if it is not",
               target->long_double.code);
}

static bool settle_target(struct verification *job)
{
    zti_target inferred;
    bool has_image = false;
    for (size_t i = job->files.count; !has_image && i-- > 0;)
        has_image = infer_target(job->files.items[i], &inferred);
    if (has_image)
        driver_refine(&job->driver, &inferred);
    if (!choose_target(&job->target, &job->report->arena, &job->options->target,
                       has_image ? &inferred : nullptr, job->error) ||
        !check_machines(job))
        return false;
    job->report->view.assumption = assumption_about(job, has_image);
    return true;
}

static void report_no_runtime(struct verification *job, const char *provider)
{
    struct report *report = job->report;
    const char *fault = job->definitions.types.codes.list.count && !provider
                            ? "defines no type_info of the set, though it has others"
                            : "defines no fundamental type_info";
    report->view.assumption = nullptr;
    report_add(report,
               (zti_finding){
                   "no-runtime", ZTI_ERROR, .file = report->view.file,
                   .message = provider ? SAY(report, "%s; its dependency %s does", fault, provider)
                                       : fault,
                   .cure = provider ? "verify that file instead"
                                    : "verify the C++ runtime, which --cxx can find"});
}

static bool judge_files(struct verification *job)
{
    const zti_verify_options *options = job->options;
    zti_report *view = &job->report->view;
    struct arena *arena = &job->report->arena;
    struct judgement judgement = {job->report,       &job->target,
                                  &job->definitions, &job->set,
                                  options->exact,    .notes_beyond = !options->selection.types};
    const bool ok = judge(&judgement, job->error) && set_sort(&judgement.faulty, job->error);
    const zti_file *runtime = runtime_file(job);
    const bool is_file = file_target(runtime) && S_ISREG(runtime->status.st_mode);
    if (ok && judgement.faulty.codes.list.count)
        view->command = SAY(job->report, "zti emit%s --types %s -o rtti.%s",
                            target_arguments(arena, &job->target, &options->target,
                                             is_file ? runtime->path : nullptr),
                            set_as_argument(arena, &judgement.faulty, &job->target),
                            format_of_target(&job->target)->write ? "o" : "c");
    set_free(&judgement.faulty);
    return ok;
}

static bool run(struct verification *job, const char *path)
{
    const zti_verify_options *options = job->options;
    zti_report *view = &job->report->view;
    if (!path == !options->cxx)
        return bad_argument(job->error, "give a file or --cxx, and not both");
    if (!policy_check(&options->policy, VERIFY_CODES, job->error))
        return false;
    job->arch = options->target.arch;
    learn_arch(job, options->target.triple);
    for (size_t i = 0; i < options->with.count; i++)
        if (!add_file(job, options->with.items[i]))
            return false;
    zti_selection selection = options->selection;
    selection.set = selection.set || selection.types ? selection.set : "abi";
    if (!(path ? add_file(job, path) : add_compilers_runtime(job)) || !settle_target(job) ||
        !set_select(&job->set, &job->target, selection, job->error))
        return false;
    job->report->target = &job->target;
    if (runtime_file(job)->modules.count)
        job->report->arch = runtime_file(job)->modules.items[0].info.arch;
    view->file = arena_copy(&job->report->arena, runtime_file(job)->path);
    view->triple = arena_copy(&job->report->arena, job->target.triple);
    view->names_only = job->definitions.names_only;
    view->required = job->set.codes.list.count * FORM_COUNT;
    /* A support object does not make a runtime of a library that leaves the job to another. */
    const bool offers = !view->required || offers_any(&job->definitions, &job->set);
    const char *provider =
        offers && has_own(runtime_file(job)) ? nullptr : providing_dependency(job);
    if (offers && !provider)
        return judge_files(job);
    report_no_runtime(job, provider);
    return true;
}

zti_report *zti_verify(const char *path, const zti_verify_options *options, zti_error *error)
{
    struct verification job = {options, report_new(&options->policy, error), error};
    if (!job.report)
        return nullptr;
    const bool ok = run(&job, path);
    definitions_free(&job.definitions);
    set_free(&job.set);
    driver_free(&job.driver);
    for (size_t i = 0; i < job.files.count; i++)
        zti_file_free(job.files.items[i]);
    free(job.files.items);
    return report_finish(job.report, ok, error);
}

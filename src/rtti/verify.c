/* zti_verify: reads the files, settles the target and the set, and has them judged. */
#include "base/path.h"
#include "base/str.h"
#include "input/choose_target.h"
#include "link/driver.h"
#include "link/loader.h"
#include "rtti/judge.h"

#include <elf.h>

#define VERIFY_CODES "missing hidden version size vptr name flags pointee extra no-runtime"

enum { MOST_DEPENDENCIES_TRIED = 16 };

struct verification {
    const zti_verify_options *options;
    struct report *report;
    zti_error *error;
    VEC(zti_file *) files; /* in link order: the support objects, then the runtime */
    struct driver driver;
    struct offer offer;
    struct type_set set;
    zti_target target;
};

static zti_file *read_fundamentals(const struct verification *job, const char *path, unsigned flags,
                                   zti_error *error)
{
    const struct search search = {job->driver.sysroot,
                                  {job->driver.directories.items, job->driver.directories.count}};
    return file_read(path, flags | (job->options->read_flags & ZTI_READ_MAPPED) | READ_FUNDAMENTAL,
                     &search, error);
}

static bool add_file(struct verification *job, const char *path)
{
    zti_file *file = read_fundamentals(job, path, 0, job->error);
    if (!file)
        return false;
    if (!VEC_PUSH(&job->files, file)) {
        zti_file_free(file);
        return no_memory(job->error);
    }
    for (size_t i = 0; i < file->modules.count; i++) {
        const struct module *module = &file->modules.items[i];
        if (module->info.kind == ZTI_MODULE_PROGRAM && !module->has_symtab && !module->needed.count)
            return bad_input(job->error,
                             "%s: a static program with no symbol table; use it unstripped, "
                             "or list its RTTI with zti nm",
                             file->path);
    }
    return offer_add(&job->offer, file, job->error);
}

/* The dependency of `file` that defines fundamental type_info, or NULL. */
static const char *providing_dependency(struct verification *job, const zti_file *file)
{
    struct arena *arena = &job->report->arena;
    const char *provider = NULL;
    const char *by_name = NULL;
    size_t tried = 0;
    for (size_t i = 0; !provider && i < file->modules.count; i++) {
        const struct module *module = &file->modules.items[i];
        struct loader loader = {.search = {job->driver.sysroot, .target = &module->target},
                                .generous = true};
        for (size_t j = 0; !provider && j < module->needed.count && tried < MOST_DEPENDENCIES_TRIED;
             j++) {
            const char *name = module->needed.items[j];
            const bool is_likely = is_runtime_name(name) || strstr(name, "++") ||
                                   module->needed.count <= MOST_DEPENDENCIES_TRIED;
            const char *path =
                is_likely ? loader_find(arena, &loader, &(struct lineage){module, NULL}, name)
                          : NULL;
            zti_file *dependency = path ? read_fundamentals(job, path, READ_REGULAR, NULL) : NULL;
            struct offer offer = {0};
            tried += is_likely;
            if (dependency && offer_add(&offer, dependency, NULL) && offer_find(&offer, "_ZTIi"))
                provider = path;
            else if (!dependency && is_runtime_name(name))
                by_name = arena_copy(arena, name);
            offer_free(&offer);
            zti_file_free(dependency);
        }
        search_free(&loader.search);
    }
    return provider ? provider : by_name;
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
    const size_t offered_before = job->offer.copies.count;
    for (size_t i = 0; i < driver->runtimes.count; i++)
        if (!add_file(job, driver->runtimes.items[i]))
            return false;
    const char *provider = job->offer.copies.count == offered_before
                               ? providing_dependency(job, job->files.items[job->files.count - 1])
                               : NULL;
    return !provider || !strchr(provider, '/') || add_file(job, provider);
}

static bool settle_target(struct verification *job)
{
    const zti_target_options *options = &job->options->target;
    struct arena *arena = &job->report->arena;
    zti_target inferred;
    const zti_file *evidence = NULL;
    for (size_t i = job->files.count; !evidence && i-- > 0;)
        evidence = infer_target(job->files.items[i], &inferred) ? job->files.items[i] : NULL;
    zti_target named;
    if (evidence && inferred.assumed_glibc && job->driver.triple &&
        target_from_triple(&named, job->driver.triple, NULL) &&
        targets_compatible(&named, &inferred)) {
        named.relative_vtables |= inferred.relative_vtables;
        inferred = named;
    }
    if (!choose_target(&job->target, arena, options, evidence ? &inferred : NULL, job->error))
        return false;
    for (size_t i = 0; i < job->files.count; i++) {
        const zti_file *file = job->files.items[i];
        for (size_t j = 0; j < file->modules.count; j++) {
            const struct module *module = &file->modules.items[j];
            if (module_is_elf(module) && !targets_compatible(&module->target, &job->target))
                return bad_input(job->error, "%s: is for %s, not %s", module_name(arena, module),
                                 module->target.triple, job->target.triple);
            job->target.relative_vtables |= module->target.relative_vtables;
        }
    }
    /* The compilers disagree here, so whichever of the two codes the file has is right. */
    const char *other = job->target.row->gcc_long_double;
    if (other && !options->long_double && set_has(&job->offer.types, other) &&
        !set_has(&job->offer.types, job->target.long_double.code))
        job->target.long_double.code = other;
    const bool is_named = options->triple || options->long_double;
    const bool spelling_varies =
        target_is_powerpc(&job->target) || job->target.machine == EM_X86_64;
    if (!evidence && !options->triple && !options->like)
        job->report->view.assumption =
            SAY(job->report,
                "a list names no target, so the host's was assumed (%s); "
                "give --target if it is another",
                job->target.triple);
    else if (!is_named && job->target.assumed_glibc && spelling_varies &&
             (target_is_powerpc(&job->target) ||
              !set_has(&job->offer.types, job->target.long_double.code)))
        job->report->view.assumption =
            SAY(job->report,
                "nothing says which C library it is for, so long double was assumed to be "
                "glibc's '%s'; give --target if it is not",
                job->target.long_double.code);
    return true;
}

static void report_no_runtime(struct verification *job)
{
    struct report *report = job->report;
    const char *provider = providing_dependency(job, job->files.items[job->files.count - 1]);
    report->view.assumption = NULL;
    report_add(
        report,
        (zti_finding){
            "no-runtime", ZTI_ERROR, .file = report->view.file,
            .message = provider
                           ? SAY(report, "defines no fundamental type_info; its dependency %s does",
                                 provider)
                           : "defines no fundamental type_info",
            .cure = provider ? "verify that file instead"
                             : "verify the C++ runtime, which --cxx can find"});
}

static bool judge_files(struct verification *job)
{
    const zti_verify_options *options = job->options;
    zti_report *view = &job->report->view;
    struct arena *arena = &job->report->arena;
    struct judgement judgement = {job->report,    &job->target,
                                  &job->offer,    &job->set,
                                  options->exact, .notes_beyond = !options->selection.types};
    const bool ok = judge(&judgement, job->error) && set_sort(&judgement.faulty, job->error);
    const zti_file *runtime = job->files.items[job->files.count - 1];
    const bool is_file = file_target(runtime) && S_ISREG(runtime->status.st_mode);
    if (ok && judgement.faulty.codes.list.count)
        view->command = SAY(
            job->report, "zti emit%s --types %s -o rtti.%s",
            target_arguments(arena, &job->target, &options->target, is_file ? runtime->path : NULL),
            set_as_argument(arena, &judgement.faulty, &job->target),
            target_is_elf(&job->target) ? "o" : "c");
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
    for (size_t i = 0; i < options->with.count; i++)
        if (!add_file(job, options->with.items[i]))
            return false;
    zti_selection selection = options->selection;
    selection.set = selection.set || selection.types ? selection.set : "abi";
    if (!(path ? add_file(job, path) : add_compilers_runtime(job)) || !settle_target(job) ||
        !set_select(&job->set, &job->target, selection, job->error))
        return false;
    job->report->target = &job->target;
    view->file = arena_copy(&job->report->arena, job->files.items[job->files.count - 1]->path);
    view->triple = arena_copy(&job->report->arena, job->target.triple);
    view->names_only = job->offer.has_lists;
    view->required = job->set.codes.list.count * FORM_COUNT;
    if (!view->required || offers_any(&job->offer, &job->set))
        return judge_files(job);
    report_no_runtime(job);
    return true;
}

zti_report *zti_verify(const char *path, const zti_verify_options *options, zti_error *error)
{
    struct verification job = {options, report_new(&options->policy, error), error};
    if (!job.report)
        return NULL;
    const bool ok = run(&job, path);
    offer_free(&job.offer);
    set_free(&job.set);
    driver_free(&job.driver);
    for (size_t i = 0; i < job.files.count; i++)
        zti_file_free(job.files.items[i]);
    free(job.files.items);
    return report_finish(job.report, ok, error);
}

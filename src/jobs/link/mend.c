/*
 * libstdc++ compares type names, so any copy of a type_info will do. libc++ compares addresses, so
 * every module of a process must end up with the same copy:
 *
 *   A program exports its copy. The loader looks there first.
 *   A library's copy is a unique symbol, of which glibc keeps one even among RTLD_LOCAL plug-ins.
 *   Apple's loader coalesces weak copies, and on arm64 libc++ compares their names.
 *
 * Whether the copy did come out exported and replaceable is read from the linker's output.
 */
#include "jobs/link/mend.h"

#include "abi/layout.h"
#include "base/path.h"
#include "base/str.h"
#include "input/file.h"
#include "jobs/link/support.h"

#define CURE_RUNTIME "link it with the C++ driver (c++, g++ or clang++), through zti link"
#define CURE_SHARE                                                                                 \
    "link each library and the program with zti link --share DIR and -Wl,-rpath,DIR, so that all " \
    "use one copy in a library of its own"

void report_gap(struct link_job *job, const struct type_set *types, zti_finding finding)
{
    finding.code = "runtime-gap";
    finding.file = job->line.output;
    for (size_t i = 0; i < types->codes.list.count; i++) {
        finding.symbol = arena_format(job->arena, INFO_PREFIX "%s", types->codes.list.items[i]);
        report_add(job->report, finding);
    }
}

static bool needs_one_copy(const struct link_job *job)
{
    return leaves_runtime_to_program(job) ||
           (compares_addresses(&job->driver) &&
            (job->driver.not_found || !has_private_runtime(&job->driver)));
}

/* Why a library can be known beforehand to keep a copy to itself, or NULL. */
static const char *obstacle(const struct link_job *job, const zti_target *target)
{
    if (!job->line.is_shared || !needs_one_copy(job) || target->system == DARWIN)
        return nullptr;
    if (target->system != GLIBC)
        return "this system's loader lets each plug-in keep its own";
    return job->driver.link.is_symbolic ? "-Bsymbolic makes the library prefer its own" : nullptr;
}

static void refuse(struct link_job *job, const struct type_set *types, const char *why,
                   struct mending *mending)
{
    const bool has_failed = job->outcome.exit_code != 0;
    report_gap(job, types,
               (zti_finding){
                   .severity = has_failed ? ZTI_ERROR : ZTI_WARNING,
                   .message = SAY(job->report,
                                  "the runtime lacks it%s. zti added no copy: %s, and libc++ takes "
                                  "two copies for two types, so a catch would miss",
                                  has_failed ? ""
                                             : ", so the library will not load unless the program "
                                               "provides it",
                                  why),
                   .cure = leaves_runtime_to_program(job) ? CURE_RUNTIME : CURE_SHARE,
               });
    mending->is_explained = true;
}

static bool add_exports(struct link_job *job, const struct type_set *types, zti_error *error)
{
    const char *option = job->driver.linker->export_next;
    bool ok = true;
    for (size_t i = 0; ok && option && i < types->codes.list.count * FORM_COUNT; i++) {
        const char *name = arena_format(job->arena, "%s%s", form_prefix(i % FORM_COUNT),
                                        types->codes.list.items[i / FORM_COUNT]);
        const char *options = arena_format(job->arena, "%s" INFO_PREFIX "%s %s" NAME_PREFIX "%s",
                                           option, name, option, name);
        ok = add_linker_options(&job->line, job->arena, options, &job->added, error);
    }
    return ok;
}

/* Why other modules will not use this copy, or NULL. It is name pointers that libc++ compares. */
static const char *why_private(const struct module *module, const zti_typeinfo *record)
{
    const bool is_program = module->info.kind == ZTI_MODULE_PROGRAM;
    if (record->traits & ZTI_NON_UNIQUE)
        return nullptr;
    if (!(record->traits & ZTI_EXPORTED) ||
        !(is_program || (record->traits & ZTI_NAME_INTERPOSABLE)))
        return "a version script or an export list would hide it";
    return is_program || module->target.system == DARWIN || (record->traits & ZTI_UNIQUE)
               ? nullptr
               : "the link makes no unique symbols, so each plug-in would keep its own";
}

/* Sets `*why` if a copy in the output is hidden, or bound within a library. */
static bool inspect_copies(struct link_job *job, const struct type_set *types, const char **why,
                           zti_error *error)
{
    if (!needs_one_copy(job) || !is_regular_file(job->line.output))
        return true;
    const struct read_options options = {DEPTH_CONTENTS, job->options->read_flags | READ_REGULAR};
    zti_file *file = file_read(job->line.output, options, nullptr, error);
    for (size_t i = 0; file && i < file->modules.count; i++) {
        const struct module *module = &file->modules.items[i];
        for (size_t j = 0; !*why && j < module->records.count; j++) {
            const zti_typeinfo *record = &module->records.items[j];
            const char *code = fundamental_code(name_in(record->symbol), nullptr);
            if (code && is_own(record) && set_has(types, code))
                *why = why_private(module, record);
        }
    }
    zti_file_free(file);
    return file != nullptr;
}

/* Puts back what the command makes by itself: its own file, or none. */
static bool undo(struct link_job *job, size_t words_before, bool has_linked, zti_error *error)
{
    job->added.count = words_before;
    if (has_linked)
        discard_output(job);
    if (job->outcome.exit_code)
        return true;
    struct outcome again;
    const bool ok = attempt_link(job, &again, error);
    outcome_free(&job->outcome);
    job->outcome = again;
    if (!ok && !again.exit_code)
        job->outcome.exit_code = EXIT_FAILURE;
    return ok;
}

static const char *caveat_for(const struct link_job *job, const zti_target *target, bool is_private)
{
    if (is_private)
        return "the link hides this copy, so to a plug-in its own is another type; to use one, "
               "link all with --share DIR";
    if (leaves_runtime_to_program(job))
        return "the link names no C++ runtime, so what loads the library must have one";
    bool has_intel = target->row->processor != AARCH64;
    for (size_t i = 0; i < job->line.architectures.count; i++)
        has_intel |= !starts_with(job->line.architectures.items[i], "arm64");
    return job->line.is_shared && target->system == DARWIN && has_intel
               ? "on x86_64, plug-ins opened with RTLD_LOCAL take their copies for different "
                 "types; to use one, link all with --share DIR"
               : nullptr;
}

static bool add_support(struct link_job *job, const struct link_target *target,
                        const struct type_set *types, zti_error *error)
{
    const zti_emit_options options = {
        .selection.types = set_as_argument(job->arena, types, &target->target),
        .unique = job->line.is_shared && needs_one_copy(job) && target->target.system == GLIBC,
    };
    /* If the link succeeded, the need is a library's, which the linker may never have opened. */
    const bool exports = !job->line.is_shared && (needs_one_copy(job) || !job->outcome.exit_code);
    return write_support(job, target, options, &job->added, error) &&
           (!exports || add_exports(job, types, error));
}

bool mend(struct link_job *job, const struct type_set *types, struct mending *mending,
          zti_error *error)
{
    struct link_target target;
    *mending = (struct mending){};
    if (!find_link_target(job, &target, error))
        return false;
    const char *why = obstacle(job, &target.target);
    if (why) {
        refuse(job, types, why, mending);
        return true;
    }
    const size_t words_before = job->added.count;
    if (!add_support(job, &target, types, error))
        return false;
    struct outcome outcome;
    const bool ok = attempt_link(job, &outcome, error) &&
                    (outcome.exit_code || inspect_copies(job, types, &why, error));
    mending->is_done = ok && !outcome.exit_code && (!why || !job->line.is_shared);
    if (mending->is_done) {
        mending->caveat = caveat_for(job, &target.target, why != nullptr);
        outcome_free(&job->outcome);
        job->outcome = outcome;
        return true;
    }
    if (ok && outcome.exit_code)
        mending->error = first_error(job->arena, &outcome);
    else if (ok)
        refuse(job, types, why, mending);
    const bool has_linked = !outcome.exit_code;
    outcome_free(&outcome);
    return undo(job, words_before, has_linked, ok ? error : nullptr) && ok;
}

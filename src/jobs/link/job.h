/* One link under way, and what its command shows. */
#ifndef ZTI_JOBS_LINK_JOB_H
#define ZTI_JOBS_LINK_JOB_H

#include "base/process.h"
#include "base/scratch.h"
#include "jobs/report.h"
#include "toolchain/driver.h"

struct link_job {
    const zti_launch_options *options;
    struct report *report;
    struct arena *arena; /* the report's, so that it outlives the job */
    struct compiler_line line;
    struct scratch scratch;
    const char *saved_input; /* standard input, kept for the later attempts */
    struct driver driver;
    bool has_driver;
    const char *why_no_driver;
    string_vec added;       /* words that go ahead of the command's own arguments */
    unsigned files_written; /* to the scratch folder, which numbers them */
    struct outcome outcome; /* of the attempt that stands */
};

/* Fills in `job->driver`, the first time. */
bool ask_driver(struct link_job *job, zti_error *error);

/* The command without its inputs and output, but for the runtime: as `--cxx` would be given it. */
const char *command_as_cxx(struct link_job *job);

/* False if an input is a pipe, which the first attempt has emptied. */
bool can_repeat(const struct link_job *job);

/* Whether every file of the runtime is an archive, so that each module has a runtime of its own. */
bool has_private_runtime(const struct driver *driver);

/* Whether the runtime takes two copies of a type_info for two types. */
bool compares_addresses(const struct driver *driver);

/* A library that is linked with no C++ runtime, as by `gcc -shared`, may be loaded with any. */
bool leaves_runtime_to_program(const struct link_job *job);

static inline bool is_interrupted(const struct link_job *job)
{
    return job->outcome.signal || (job->options->signal && *job->options->signal);
}

#endif

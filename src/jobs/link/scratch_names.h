/* Keeping the names of a link's temporary files out of what outlives them. */
#ifndef ZTI_JOBS_LINK_SCRATCH_NAMES_H
#define ZTI_JOBS_LINK_SCRATCH_NAMES_H

#include "jobs/link/job.h"

#define KEPT_OUTPUT "kept" /* GCC starts the names of the objects that it keeps with this */

/* A build would link again for ever, if the linker's list of inputs named a file that is gone. */
bool hide_scratch_in_depfile(struct link_job *job, zti_error *error);

/* An object that the command compiled is named as if it had been kept: "main.o". */
void hide_scratch_in_findings(struct link_job *job, size_t first_finding);

#endif

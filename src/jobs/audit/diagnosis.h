/* What is known when a need is explained. */
#ifndef ZTI_JOBS_AUDIT_DIAGNOSIS_H
#define ZTI_JOBS_AUDIT_DIAGNOSIS_H

#include "jobs/audit/cures.h"
#include "jobs/report.h"
#include "link/evidence.h"
#include "link/extraction.h"
#include "link/unlinked.h"

/* What only a link that has been run can tell. Its files are then all there, and in order. */
struct linker_run {
    zti_strings taken;   /* archive members; empty if it did not say */
    zti_strings unread;  /* the files that zti could not read */
    zti_strings folders; /* the user's own -L */
    bool is_hosted;
};

/* Of the whole link or process. */
struct diagnosis {
    struct link_map *map;
    struct report *report;
    const struct linker_run *linker_run; /* or NULL */
    const struct link_cures *cures;
    struct link_order order;
    struct link_evidence evidence;
    const char *gap_command;                     /* writes the fundamental types that are missing */
    const struct occurrence *standard_libraries; /* one type of each, through `next` */
    const bool *is_unneeded; /* by module number: libraries that --as-needed drops; or NULL */
    bool is_mending;         /* what a support object would cure is not reported */
    bool is_freestanding;
    bool is_complete; /* no later link, and no host, will add to it */
    bool compares_addresses;
};

/* One need, and what has been found out about it. */
struct unmet_need {
    const struct diagnosis *diagnosis;
    const struct need *need;
    const struct evidence *evidence;
    const struct unlinked_library *unlinked; /* its path is NULL if there is none */
};

static inline const char *name_of(const struct diagnosis *diagnosis,
                                  const struct loaded_module *loaded)
{
    return module_name(&diagnosis->report->arena, module_of(loaded));
}

/* Whether the need is a loader's, and not a linker's. */
static inline bool is_at_load_time(const struct unmet_need *unmet)
{
    const struct need *need = unmet->need;
    if (need->log)
        return !unmet->diagnosis->linker_run && module_of(need->log)->log.from_loader;
    return module_is_linked(module_of(need->at.loaded));
}

#endif

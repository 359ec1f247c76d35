/* What is known when a need is explained. */
#ifndef ZTI_JOBS_AUDIT_INQUIRY_H
#define ZTI_JOBS_AUDIT_INQUIRY_H

#include "jobs/audit/cures.h"
#include "jobs/report.h"
#include "link/evidence.h"
#include "link/extraction.h"
#include "link/offers.h"

/* What only a link that has been run can tell. Its files are then all there, and in order. */
struct linkers_word {
    zti_strings taken;   /* archive members; empty if it did not say */
    zti_strings unread;  /* the files that zti could not read */
    zti_strings folders; /* the user's own -L */
    bool is_hosted;
};

/* Of the whole link or process. */
struct scene {
    struct link_map *map;
    struct report *report;
    const struct linkers_word *told; /* or NULL */
    const struct link_cures *cures;
    struct link_order order;
    struct link_evidence evidence;
    const char *gap_command;                     /* writes the fundamental types that are missing */
    const struct occurrence *standard_libraries; /* one type of each, through `next` */
    bool is_freestanding;
    bool is_complete; /* no later link, and no host, will add to it */
    bool compares_addresses;
};

struct inquiry {
    const struct scene *scene;
    const struct need *need;
    const struct evidence *evidence;
    const struct offer *offer;
};

static inline const char *name_of(const struct scene *scene, const struct loaded_module *loaded)
{
    return module_name(&scene->report->arena, module_of(loaded));
}

/* Whether the need is a loader's, and not a linker's. */
static inline bool is_loaders(const struct inquiry *inquiry)
{
    const struct need *need = inquiry->need;
    if (need->log)
        return !inquiry->scene->told && module_of(need->log)->log.from_loader;
    return module_is_linked(module_of(need->at.loaded));
}

#endif

/* Libraries that are named with no program are loaded together, which their host may not do. */
#ifndef ZTI_JOBS_AUDIT_EXTENSIONS_H
#define ZTI_JOBS_AUDIT_EXTENSIONS_H

#include "jobs/report.h"
#include "link/file_cache.h"

/* Warns of what would split if those made for Java, Python or Node were opened one by one. */
bool check_extensions(struct file_cache *cache, struct report *report, zti_error *error);

#endif

/* What the logs among fix's inputs allow it to write, and to say. */
#ifndef ZTI_JOBS_FIX_LOGS_H
#define ZTI_JOBS_FIX_LOGS_H

#include "abi/set.h"
#include "jobs/report.h"
#include "link/file_cache.h"

/* Of all the logs together. */
struct log_facts facts_of_logs(const struct file_cache *cache);

bool has_only_logs(const struct file_cache *cache);

/* Refuses to call a failed link safe, or to give it an object of another format than its own. */
bool check_logs(const struct file_cache *cache, const zti_fix_options *options,
                const zti_target *target, struct type_set *types, const struct report *report,
                zti_error *error);

/* NULL if there is none. */
const char *caveat_of_logs(struct arena *arena, const struct file_cache *cache,
                           const zti_target *target);

#endif

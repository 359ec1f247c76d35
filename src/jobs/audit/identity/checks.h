/* The findings about identity, a file each. */
#ifndef ZTI_JOBS_AUDIT_IDENTITY_CHECKS_H
#define ZTI_JOBS_AUDIT_IDENTITY_CHECKS_H

#include "jobs/audit/identity/process.h"

void check_runtimes(struct process *process);
bool check_standard_libraries(struct process *process); /* true if there are two on one runtime */
void check_mismatches(struct process *process);
void check_name_clashes(struct process *process);

/* For the copies of one type_info. True if it is split. */
bool check_split(struct process *process, const struct copies *copies);

#endif

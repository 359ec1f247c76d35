/*
 * What is defined twice in one process: a type, its name or its vtable, or the runtime itself.
 *
 * process.c works out how each module compares types, and usage.c and incidental.c why it holds
 * them. Each other file here gives one kind of finding.
 */
#ifndef ZTI_JOBS_AUDIT_IDENTITY_IDENTITY_H
#define ZTI_JOBS_AUDIT_IDENTITY_IDENTITY_H

#include "jobs/report.h"
#include "link/link_map.h"

bool check_identities(struct link_map *map, struct report *report, zti_error *error);

#endif

/* Code and its runtime must agree on whether vtables are relative. No linker checks that. */
#ifndef ZTI_JOBS_AUDIT_VTABLE_LAYOUT_H
#define ZTI_JOBS_AUDIT_VTABLE_LAYOUT_H

#include "jobs/report.h"
#include "link/link_map.h"

/* Fails if they differ and the runtime was only assumed, since it is then not the code's own. */
bool check_vtable_layouts(struct link_map *map, struct report *report, zti_error *error);

#endif

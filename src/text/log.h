/* What a linker, or a loader, said was undefined. */
#ifndef ZTI_TEXT_LOG_H
#define ZTI_TEXT_LOG_H

#include "text/log_failure.h"
#include "text/mention.h"

/*
 * Adds an undefined record for each need. Where a spelling cannot be mangled, it is the `name`; the
 * symbol is then "" for a type_info, and the bare prefix for a vtable or a VTT. ZTI_RESTRICTED
 * marks one that the link defines, and hides from a shared library that needs it.
 */
bool log_read(struct arena *arena, struct span text, record_vec *records, record_vec *vtables,
              struct log_facts *facts, zti_error *error);

/* Whether a line of what should be a list is a linker's complaint of this mention. */
bool is_log_line(struct span line, size_t limit, const struct mention *mention);

#endif

/* From records to named bytes with fixups, once for every format. */
#ifndef ZTI_JOBS_EMIT_LOWER_H
#define ZTI_JOBS_EMIT_LOWER_H

#include "base/arena.h"
#include "format/object.h"

/* Fills in the imports and definitions. A pointee is the last fundamental record before it. */
bool lower_records(struct arena *arena, const zti_typeinfo *records, size_t count,
                   struct object *object, zti_error *error);

#endif

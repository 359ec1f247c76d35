/* From records to a relocatable object. */
#ifndef ZTI_FORMAT_ELF_OBJECT_H
#define ZTI_FORMAT_ELF_OBJECT_H

#include "abi/target.h"
#include "base/buffer.h"

/* Appends the object to `out`. A pointee is the nearest fundamental record before its pointer. */
bool object_write(struct buffer *out, const zti_target *target, const zti_typeinfo *records,
                  size_t count, const zti_emit_options *options, zti_error *error);

#endif

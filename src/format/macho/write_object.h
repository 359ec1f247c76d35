/* From named bytes to a Mach-O object. */
#ifndef ZTI_FORMAT_MACHO_WRITE_OBJECT_H
#define ZTI_FORMAT_MACHO_WRITE_OBJECT_H

#include "base/buffer.h"
#include "format/object.h"

bool macho_write_object(struct buffer *out, const struct object *object, zti_error *error);

#endif

/* A COFF object that links beside those of GCC and Clang, with GNU ld and lld. */
#ifndef ZTI_FORMAT_COFF_WRITE_OBJECT_H
#define ZTI_FORMAT_COFF_WRITE_OBJECT_H

#include "base/buffer.h"
#include "format/object.h"

bool coff_write_object(struct buffer *out, const struct object *object, zti_error *error);

#endif

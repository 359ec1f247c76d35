/* From named bytes to a relocatable ELF object. */
#ifndef ZTI_FORMAT_ELF_WRITE_OBJECT_H
#define ZTI_FORMAT_ELF_WRITE_OBJECT_H

#include "base/buffer.h"
#include "format/object.h"

bool elf_write_object(struct buffer *out, const struct object *object, zti_error *error);

#endif

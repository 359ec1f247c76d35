/* The text forms of the same records that objects are made from. */
#ifndef ZTI_JOBS_EMIT_EMIT_TEXT_H
#define ZTI_JOBS_EMIT_EMIT_TEXT_H

#include "abi/target.h"
#include "base/buffer.h"

void write_c(struct buffer *out, const zti_target *target, const zti_typeinfo *records,
             size_t count, const zti_emit_options *options);
void write_version_script(struct buffer *out, const zti_typeinfo *records, size_t count,
                          const char *node);
void write_list(struct buffer *out, const zti_typeinfo *records, size_t count);

static inline bool is_text_format(zti_format format)
{
    return format != ZTI_FORMAT_OBJECT && format != ZTI_FORMAT_ARCHIVE;
}

#endif

/* Text or bytes under construction. A zeroed buffer is empty; a failed allocation sticks. */
#ifndef ZTI_BASE_BUFFER_H
#define ZTI_BASE_BUFFER_H

#include "base/error.h"

struct buffer {
    char *items; /* NUL-terminated once anything was added */
    size_t count, capacity;
    bool failed;
};

void buffer_add(struct buffer *buffer, const void *bytes, size_t size);
void buffer_add_text(struct buffer *buffer, const char *text);
PRINTF_LIKE(2) void buffer_format(struct buffer *buffer, const char *format, ...);
void buffer_add_uint(struct buffer *buffer, unsigned size, bool big_endian, uint64_t value);
void buffer_add_zeros(struct buffer *buffer, size_t count);

/* Adds `text`, after `separator` unless it comes first. */
void buffer_add_item(struct buffer *buffer, const char *separator, const char *text);

/* Hands over the contents, to be freed by the caller, or NULL if memory ran out. */
char *buffer_finish(struct buffer *buffer, zti_error *error);

#endif

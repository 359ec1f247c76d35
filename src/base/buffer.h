/* Text or bytes under construction. A zeroed buffer is empty; a failed allocation sticks. */
#ifndef ZTI_BASE_BUFFER_H
#define ZTI_BASE_BUFFER_H

#include "base/error.h"
#include "base/span.h"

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

/* With its NUL, as a string table has it. */
void buffer_add_string(struct buffer *buffer, const char *text);

/* Fills a field of `size` bytes, which `bytes` fit in, with zeros after them. */
void buffer_add_padded(struct buffer *buffer, struct span bytes, size_t size);

/* Adds a part that was built on its own, and frees it. If that failed, so has `buffer`. */
void buffer_add_part(struct buffer *buffer, struct buffer *part);

/* Adds `text`, after `separator` unless it comes first. */
void buffer_add_item(struct buffer *buffer, const char *separator, const char *text);

/* Hands over the contents, to be freed by the caller, or NULL if memory ran out. */
char *buffer_finish(struct buffer *buffer, zti_error *error);

/* A little-endian integer. */
static inline void buffer_add_le(struct buffer *buffer, unsigned size, uint64_t value)
{
    buffer_add_uint(buffer, size, false, value);
}

/* Empty after a failure. */
static inline struct span buffer_span(const struct buffer *buffer)
{
    return buffer->count && !buffer->failed ? (struct span){buffer->items, buffer->count}
                                            : span_of("");
}

#endif

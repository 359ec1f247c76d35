#include "base/buffer.h"

#include "base/span.h"
#include "base/vec.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void buffer_add(struct buffer *buffer, const void *bytes, size_t size)
{
    if (buffer->failed || !VEC_RESERVE(buffer, buffer->count + size + 1)) {
        buffer->failed = true;
        return;
    }
    if (size)
        memcpy(buffer->items + buffer->count, bytes, size);
    buffer->count += size;
    buffer->items[buffer->count] = '\0';
}

void buffer_add_text(struct buffer *buffer, const char *text)
{
    buffer_add(buffer, text, strlen(text));
}

void buffer_add_uint(struct buffer *buffer, unsigned size, bool big_endian, uint64_t value)
{
    char bytes[sizeof value];
    store_uint(bytes, size, big_endian, value);
    buffer_add(buffer, bytes, size);
}

void buffer_add_zeros(struct buffer *buffer, size_t count)
{
    for (; count; count--)
        buffer_add(buffer, "", 1);
}

void buffer_add_string(struct buffer *buffer, const char *text)
{
    buffer_add(buffer, text, strlen(text) + 1);
}

void buffer_add_padded(struct buffer *buffer, struct span bytes, size_t size)
{
    buffer_add(buffer, bytes.data, bytes.size);
    buffer_add_zeros(buffer, size - bytes.size);
}

void buffer_add_part(struct buffer *buffer, struct buffer *part)
{
    buffer->failed |= part->failed;
    buffer_add(buffer, part->items, part->count);
    free(part->items);
    *part = (struct buffer){};
}

void buffer_add_item(struct buffer *buffer, const char *separator, const char *text)
{
    if (buffer->count)
        buffer_add_text(buffer, separator);
    buffer_add_text(buffer, text);
}

void buffer_format(struct buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = nullptr;
    const int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0) {
        buffer->failed = true;
        return;
    }
    buffer_add(buffer, text, (size_t)length);
    free(text);
}

char *buffer_finish(struct buffer *buffer, zti_error *error)
{
    buffer_add(buffer, "", 0);
    char *contents = buffer->items;
    if (buffer->failed) {
        free(contents);
        contents = nullptr;
        (void)no_memory(error);
    }
    *buffer = (struct buffer){};
    return contents;
}

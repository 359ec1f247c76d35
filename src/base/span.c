#include "base/span.h"

struct span cursor_bytes(struct cursor *cursor, uint64_t size)
{
    const struct span taken = span_upto(cursor->rest, size);
    cursor->overrun |= taken.size < size;
    cursor->rest = span_from(cursor->rest, size);
    return taken;
}

struct span cursor_string(struct cursor *cursor)
{
    const size_t length = cursor->rest.size ? strnlen(cursor->rest.data, cursor->rest.size) : 0;
    return span_upto(cursor_bytes(cursor, length + 1), length);
}

uint64_t cursor_uint(struct cursor *cursor, unsigned size)
{
    const struct span bytes = cursor_bytes(cursor, size);
    return bytes.size == size ? load_uint(bytes.data, size, cursor->big_endian) : 0;
}

static uint64_t leb(struct cursor *cursor, bool is_signed)
{
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 64;) {
        const uint64_t byte = cursor_uint(cursor, 1);
        value |= (byte & 0x7f) << shift;
        shift += 7;
        if (!(byte & 0x80))
            return is_signed && (byte & 0x40) && shift < 64 ? value | UINT64_MAX << shift : value;
    }
    cursor->overrun = true;
    return 0;
}

uint64_t cursor_uleb(struct cursor *cursor)
{
    return leb(cursor, false);
}

uint64_t cursor_sleb(struct cursor *cursor)
{
    return leb(cursor, true);
}

/* Bounded views of bytes, and the integers in them. */
#ifndef ZTI_BASE_SPAN_H
#define ZTI_BASE_SPAN_H

#include <stdint.h>
#include <string.h>

struct span {
    const char *data;
    size_t size;
};

static inline struct span span_of(const char *text)
{
    return (struct span){text, strlen(text)};
}

static inline bool span_holds(struct span span, uint64_t offset, uint64_t size)
{
    return offset <= span.size && size <= span.size - offset;
}

/* What follows `offset`; empty if that is past the end. */
static inline struct span span_from(struct span span, uint64_t offset)
{
    return offset < span.size ? (struct span){span.data + offset, span.size - (size_t)offset}
                              : (struct span){"", 0};
}

/* At most the first `size` bytes. */
static inline struct span span_upto(struct span span, uint64_t size)
{
    return (struct span){span.data, size < span.size ? (size_t)size : span.size};
}

static inline bool span_starts(struct span span, const char *prefix)
{
    const size_t length = strlen(prefix);
    return span.size >= length && memcmp(span.data, prefix, length) == 0;
}

static inline bool span_ends(struct span span, const char *suffix)
{
    const size_t length = strlen(suffix);
    return span.size >= length && memcmp(span.data + span.size - length, suffix, length) == 0;
}

static inline bool span_is(struct span span, const char *text)
{
    return span.size == strlen(text) && span_starts(span, text);
}

/* The rest of `span` from the first `text` on; empty if there is none. */
static inline struct span span_find(struct span span, const char *text)
{
    const char *found = span.size ? memmem(span.data, span.size, text, strlen(text)) : nullptr;
    return span_from(span, found ? (size_t)(found - span.data) : span.size);
}

static inline bool span_contains(struct span span, const char *text)
{
    return span_find(span, text).size != 0;
}

/* An unsigned integer of 1 to 8 bytes. The caller has checked the bounds. */
static inline uint64_t load_uint(const char *bytes, unsigned size, bool big_endian)
{
    const bool is_native = big_endian == (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__);
    uint64_t value = 0;
    uint32_t half = 0;
    if (size == sizeof value) {
        memcpy(&value, bytes, sizeof value);
        return is_native ? value : __builtin_bswap64(value);
    }
    if (size == sizeof half) {
        memcpy(&half, bytes, sizeof half);
        return is_native ? half : __builtin_bswap32(half);
    }
    for (unsigned i = 0; i < size; i++)
        value = value << 8 | (unsigned char)bytes[big_endian ? i : size - 1 - i];
    return value;
}

/* The same, for the formats that are always little-endian. */
static inline uint16_t load16(const char *bytes)
{
    return (uint16_t)((unsigned char)bytes[0] | (unsigned char)bytes[1] << 8);
}

static inline uint32_t load32(const char *bytes)
{
    return load16(bytes) | (uint32_t)load16(bytes + 2) << 16;
}

static inline void store_uint(char *bytes, unsigned size, bool big_endian, uint64_t value)
{
    for (unsigned i = 0; i < size; i++, value >>= 8)
        bytes[big_endian ? size - 1 - i : i] = (char)(value & 0xff);
}

static inline int64_t sign_extend(uint64_t value, unsigned size)
{
    const unsigned unused = (64 - 8 * size) % 64;
    return (int64_t)(value << unused) >> unused;
}

static inline size_t round_up(size_t size, size_t multiple)
{
    return (size + multiple - 1) / multiple * multiple;
}

/* Reads in order. Past the end it yields zeros, and `overrun` stays set. */
struct cursor {
    struct span rest;
    bool big_endian;
    bool overrun;
};

struct span cursor_bytes(struct cursor *cursor, uint64_t size);
struct span cursor_string(struct cursor *cursor);
uint64_t cursor_uint(struct cursor *cursor, unsigned size);
uint64_t cursor_uleb(struct cursor *cursor);
uint64_t cursor_sleb(struct cursor *cursor); /* in two's complement, so that sums may wrap */

#endif

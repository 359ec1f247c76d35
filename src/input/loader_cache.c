/* After glibc's sysdeps/generic/dl-cache.h. */
#include "input/loader_cache.h"

#include "base/path.h"

#include <errno.h>
#include <limits.h>

#define MAGIC "glibc-ld.so.cache1.1"
#define OLD_MAGIC "ld.so-1.7.0"

enum { HEADER_SIZE = 48, ENTRY_SIZE = 24, KEY = 4, VALUE = 8 };

/* Before glibc 2.32, a table in an older form came first. */
static struct span skip_old_table(struct span bytes, bool big_endian)
{
    enum { OLD_HEADER_SIZE = 16, OLD_ENTRY_SIZE = 12 };
    struct cursor in = {span_from(bytes, sizeof OLD_MAGIC), big_endian};
    const uint64_t end = OLD_HEADER_SIZE + cursor_uint(&in, 4) * OLD_ENTRY_SIZE;
    return span_from(bytes, span_starts(span_from(bytes, end), MAGIC) ? end : (end + 7) / 8 * 8);
}

void loader_cache_read(struct loader_cache *cache, struct span bytes, bool big_endian)
{
    cache->bytes = span_starts(bytes, OLD_MAGIC) ? skip_old_table(bytes, big_endian) : bytes;
    struct cursor in = {span_from(cache->bytes, strlen(MAGIC)), big_endian};
    const uint64_t count = cursor_uint(&in, 4);
    const bool is_whole = span_starts(cache->bytes, MAGIC) &&
                          span_holds(cache->bytes, HEADER_SIZE, count * ENTRY_SIZE);
    cache->count = is_whole ? (size_t)count : 0;
    cache->big_endian = big_endian;
}

void loader_cache_open(struct loader_cache *cache, struct arena *arena, const char *sysroot,
                       bool big_endian)
{
    const char *path = "/etc/ld.so.cache";
    errno = 0;
    if (source_open(&cache->source, sysroot ? path_in_root(arena, sysroot, path) : path,
                    SOURCE_REGULAR, nullptr))
        loader_cache_read(cache, cache->source.bytes, big_endian);
    else
        arena->failed |= errno == ENOMEM;
}

static struct span text_at(const struct loader_cache *cache, size_t entry, size_t field)
{
    const char *offset = cache->bytes.data + HEADER_SIZE + entry * ENTRY_SIZE + field;
    return span_upto(span_from(cache->bytes, load_uint(offset, 4, cache->big_endian)), PATH_MAX);
}

const char *loader_cache_next(const struct loader_cache *cache, const char *name, size_t *next)
{
    const size_t size = strlen(name) + 1;
    while (*next < cache->count) {
        const size_t entry = (*next)++;
        const struct span key = text_at(cache, entry, KEY);
        if (key.size < size || memcmp(key.data, name, size) != 0)
            continue;
        const struct span path = text_at(cache, entry, VALUE);
        if (span_starts(path, "/") && memchr(path.data, '\0', path.size))
            return path.data;
    }
    return nullptr;
}

void loader_cache_close(struct loader_cache *cache)
{
    source_close(&cache->source);
}

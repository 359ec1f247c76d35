/* glibc's /etc/ld.so.cache: where ldconfig found each library, the last time that it ran. */
#ifndef ZTI_INPUT_LOADER_CACHE_H
#define ZTI_INPUT_LOADER_CACHE_H

#include "base/arena.h"
#include "base/source.h"

struct loader_cache {
    struct source source;
    struct span bytes; /* from the header on, which is where offsets start */
    size_t count;      /* 0 if there is no cache that the loader could use */
    bool big_endian;
};

/* `sysroot` may be NULL. A failed allocation shows in the arena. */
void loader_cache_open(struct loader_cache *cache, struct arena *arena, const char *sysroot,
                       bool big_endian);

/* The part of that which needs no file. */
void loader_cache_read(struct loader_cache *cache, struct span bytes, bool big_endian);

/* The path of the first entry for `name` from `*next` on, as the target sees it; or NULL. */
const char *loader_cache_next(const struct loader_cache *cache, const char *name, size_t *next);

void loader_cache_close(struct loader_cache *cache);

#endif

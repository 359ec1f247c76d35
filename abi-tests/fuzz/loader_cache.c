#include "fuzz.h"

#include "input/loader_cache.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    for (int big_endian = 0; big_endian <= 1; big_endian++) {
        struct loader_cache cache = {};
        loader_cache_read(&cache, (struct span){(const char *)data, size}, big_endian);
        const char *path = nullptr;
        for (size_t next = 0; (path = loader_cache_next(&cache, "liba.so", &next));)
            if (!strrchr(path, '/'))
                abort();
    }
    return 0;
}

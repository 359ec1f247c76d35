#include "jobs/audit/cures.h"

#include "base/str.h"

#define GNU_RUNTIME                                                                                \
    "link with the C++ driver (c++, g++ or clang++), or add -lstdc++ or -lc++ after the objects"
#define DEFAULT_VISIBILITY                                                                         \
    "declare the type with default visibility where it is used, outside any #pragma GCC "          \
    "visibility push(hidden)"
#define GNU_GROUP "put them between -Wl,--start-group and -Wl,--end-group"

static const struct link_cures platforms[] = {
    {ANY_ELF, nullptr, GNU_RUNTIME, DEFAULT_VISIBILITY, GNU_GROUP, "rtti.o"},
    {DARWIN, "Mach-O", "link with clang++, or add -lc++", DEFAULT_VISIBILITY, nullptr, "rtti.o"},
    {MINGW, "COFF", GNU_RUNTIME, "declare the type __declspec(dllimport) where it is used",
     GNU_GROUP, "rtti.o"},
    {WASI | EMSCRIPTEN, "WebAssembly", "link with em++ or clang++, or add -lc++ -lc++abi",
     DEFAULT_VISIBILITY, nullptr, "rtti.c"},
};

const struct link_cures *link_cures_for(const struct link_map *map)
{
    const char *format = nullptr;
    for (size_t i = 0; !format && i < map->modules.count; i++)
        format = module_of(map->modules.items[i])->log.format;
    for (size_t i = 0; i < COUNT_OF(platforms); i++)
        if (format ? same(platforms[i].format, format)
                   : map->has_target && (platforms[i].systems & map->target.system))
            return &platforms[i];
    return &platforms[0];
}

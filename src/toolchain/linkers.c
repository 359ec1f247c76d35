#include "toolchain/linkers.h"

static const struct linker linkers[] = {
    {
        .systems = ANY_ELF,
        .files = "lib*.so lib*.a",
        .static_files = "lib*.a",
        .trace = "--trace --trace --no-demangle", /* GNU ld names members only if asked twice */
        .no_limit = "--error-limit=0",
        .export_next = "--export-dynamic-symbol=",
        .shared_ending = ".so",
        .soname = "-soname,",
        .before_kept = "--push-state --no-as-needed",
        .after_kept = "--pop-state",
        .share_flags = "-shared -nostdlib",
    },
    {
        .systems = DARWIN,
        .files = "lib*.tbd lib*.dylib lib*.a",
        .static_files = "lib*.a",
        .directories = "/usr/lib /usr/local/lib",
        .trace = "-t --no-demangle", /* Clang takes the second for itself */
        .no_limit = "--error-limit=0",
        .shared_ending = ".dylib",
        .soname = "-install_name,@rpath/",
        .before_kept = "",
        .after_kept = "",
        .share_flags = "-dynamiclib -nostdlib -lSystem",
    },
    {
        .systems = MINGW,
        .files = "lib*.dll.a *.dll.a lib*.a *.lib lib*.lib lib*.dll *.dll",
        .static_files = "lib*.a *.lib",
        .directories = "",
        .program_ending = ".exe",
        .trace = "--no-demangle", /* lld has no --trace here */
        .no_limit = "--error-limit=0",
    },
    {
        .systems = WASI | EMSCRIPTEN,
        .files = "lib*.a",
        .static_files = "lib*.a",
        .directories = "",
        .trace = "--trace --no-demangle",
        .no_limit = "--error-limit=0",
    },
};

const struct linker *linker_for(const char *triple)
{
    zti_target target;
    const bool is_known = triple && target_from_triple(&target, triple, nullptr);
    for (size_t i = 0; is_known && i < COUNT_OF(linkers); i++)
        if (linkers[i].systems & target.system)
            return &linkers[i];
    return &linkers[0];
}

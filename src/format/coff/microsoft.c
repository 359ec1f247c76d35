#include "format/coff/microsoft.h"

#include "base/str.h"
#include "format/format.h"

struct signs {
    bool of_microsoft, of_itanium;
};

/* MinGW's own C library imports a few functions by such names, but no class. */
static bool is_microsoft_import(const char *name)
{
    return name[0] == '?' ? name[1] == '?' || strstr(name, "@std@@")
                          : (name[0] == '_' &&
                             matches_any("_CxxThrowException* __CxxFrameHandler* __RT[Dt]*", name));
}

static bool note_symbol(void *context, const struct symbol *symbol)
{
    struct signs *signs = context;
    const char *name = symbol->name;
    signs->of_itanium |= starts_with(name, "_Z");
    /* Microsoft's C compiler names its string literals in the same way. */
    signs->of_microsoft |=
        symbol->library ? is_microsoft_import(name) : name[0] == '?' && !starts_with(name, "??_C@");
    return true;
}

/* Such a type_info holds its own name, and is writable. */
static bool holds_type_descriptor(const struct coff_image *image)
{
    for (size_t i = 0; i < image->sections.count; i++) {
        const struct span bytes = image->base.regions.items[i].bytes;
        if (span_is(image->sections.items[i].name, ".data"))
            return span_contains(bytes, ".?AV") || span_contains(bytes, ".?AU");
    }
    return false;
}

const char *coff_other_abi(struct image *base)
{
    const struct coff_image *image = as_coff(base);
    struct signs signs = {};
    /* MinGW's import libraries for Windows' own DLLs list such names among the rest. */
    if ((base->linkage.is_import_member && !image->short_import.symbol) ||
        !image_walk_symbols(base, &(struct symbol_walk){nullptr, note_symbol, &signs}, nullptr) ||
        signs.of_itanium)
        return nullptr;
    return signs.of_microsoft || (!image_is_object(base) && holds_type_descriptor(image))
               ? "Microsoft's C++ ABI"
               : nullptr;
}

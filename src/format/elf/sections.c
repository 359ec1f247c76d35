#include "format/elf/sections.h"

#include "base/str.h"
#include "format/elf/symbols.h"
#include "format/elf/tables.h"

/* The tables of the linker and the unwinder point at type_info too. */
static bool is_table(const char *name)
{
    static const char *const tables[] = {".got",      ".toc",        ".plt",
                                         ".eh_frame", ".gcc_except", ".ARM.extab",
                                         ".ctors",    ".dtors",      ".opd"};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        if (starts_with(name, tables[i]))
            return true;
    return false;
}

struct section_extent elf_section_at(const struct image *base, uint64_t place)
{
    const struct elf_image *image = as_elf(base);
    const struct section *section = section_holding(image, place);
    if (!section)
        return (struct section_extent){};
    const bool is_segment = !is_object(image) && !section->name;
    /* Between sections lie only the file's own headers, and padding. */
    if (is_segment && base->code.size)
        return (struct section_extent){};
    const char *name = is_segment ? "" : section_name(image, section);
    const bool is_code = section->flags & SHF_EXECINSTR;
    const bool is_plt = starts_with(name, ".plt") || equal(name, ".iplt");
    /* Firmware may keep its constants among the code. */
    const bool is_mixed =
        !is_object(image) && !base->constants.size && equal(name, ".text") && image->fixed_address;
    /* A vtable is constant. Among variables are the handlers' pointers to type_info. */
    const bool has_variables =
        base->constants.size && (equal(name, ".data") || equal(name, ".sdata"));
    return (struct section_extent){
        .place = section->place,
        .size = section->size,
        /* On big-endian PowerPC64 and on PA-RISC, a function's address is that of a descriptor. */
        .has_functions =
            is_code || equal(name, ".opd") || (is_plt && image->identity.machine == EM_PARISC),
        .has_stubs = is_plt || (is_segment && is_code),
        .has_objects = is_segment || (section->type == SHT_PROGBITS && (!is_code || is_mixed) &&
                                      !is_table(name) && !has_variables),
        /* On Alpha and PowerPC, small constants go among the small variables. */
        .has_small_objects = equal(name, ".sdata"),
    };
}

struct span elf_section_name(const struct image *base, size_t number)
{
    return span_of(section_name(as_elf(base), &as_elf(base)->sections.items[number]));
}

#include "format/elf/absent.h"

#include "base/str.h"
#include "format/elf/tables.h"

/* A library keeps its dynamic tables as they were, so only this shows that the rest is packed. */
static bool has_upx_trailer(const struct elf_image *image)
{
    enum { TRAILER_SIZE = 36 };
    const struct span bytes = image->base.bytes;
    return span_starts(ready(image, span_from(bytes, bytes.size - TRAILER_SIZE)), "UPX!");
}

/* A packer's stub has room to unpack into, and no data of its own: at most the headers again. */
static bool is_bare_stub(const struct elf_image *image)
{
    bool has_room = false;
    for (size_t i = 0; i < image->segments.count; i++) {
        const struct section *segment = &image->segments.items[i];
        if (!(segment->flags & SHF_WRITE))
            continue;
        if (segment->bytes.size && segment->bytes.data != image->base.bytes.data)
            return false;
        has_room |= segment->size > segment->bytes.size;
    }
    return has_room;
}

/* What -gsplit-dwarf writes beside an object. */
static bool is_split_dwarf(const struct elf_image *image)
{
    bool has_dwarf = false;
    for (size_t i = 0; i < image->sections.count; i++) {
        const struct section *section = &image->sections.items[i];
        if (section->flags & SHF_ALLOC)
            return false;
        has_dwarf |=
            section->type == SHT_PROGBITS && ends_with(section_name(image, section), ".dwo");
    }
    return has_dwarf;
}

bool check_data_is_here(const struct elf_image *image, zti_error *error)
{
    if (is_object(image))
        return !is_split_dwarf(image) || separate_debug_file(error);
    const bool is_bare = !image->sections.count && !image->dynamic.size;
    return !(has_upx_trailer(image) || (is_bare && is_bare_stub(image))) || packed_file(error);
}

#include "format/macho/sections.h"

static const struct section *section_holding(const struct macho_image *image, uint64_t place)
{
    const struct section *sections = image->sections.items;
    if (image_is_object(&image->base))
        return image_region(&image->base, place) ? &sections[place >> SECTION_SHIFT] : nullptr;
    for (size_t i = 1; i < image->sections.count; i++)
        if (place - sections[i].address < sections[i].size)
            return &sections[i];
    return nullptr;
}

char macho_letter_at(const struct image *base, uint64_t place)
{
    const struct section *section = section_holding(as_macho(base), place);
    return (char)(section ? section->letter : 's');
}

struct section_extent macho_section_at(const struct image *base, uint64_t place)
{
    const struct section *section = section_holding(as_macho(base), place);
    if (!section)
        return (struct section_extent){};
    return (struct section_extent){
        .place = image_is_object(base) ? image_region(base, place)->place : section->address,
        .size = section->size,
        .has_functions = section->holds_code,
        .has_objects = section->holds_data && !section->is_table,
    };
}

#include "format/format.h"

struct image *image_open(const struct format *format, const struct image_input *input,
                         zti_error *error)
{
    struct image *image = calloc(1, format->state_size);
    if (!image) {
        (void)no_memory(error);
        return nullptr;
    }
    *image = (struct image){format, input->bytes, .partial = input->partial};
    if (!format->open(image, input, error)) {
        image_close(image);
        return nullptr;
    }
    if (!image->address_digits)
        image->address_digits = 2 * target_pointer_size(&image->target);
    return image;
}

void image_close(struct image *image)
{
    if (!image)
        return;
    if (image->format->close)
        image->format->close(image);
    free(image->regions.items);
    free(image);
}

const struct region *image_region(const struct image *image, uint64_t place)
{
    const struct region *regions = image->regions.items;
    const bool is_object = image_is_object(image);
    const uint64_t first = is_object ? place >> SECTION_SHIFT : 0;
    for (uint64_t i = first; i < image->regions.count && (i == first || !is_object); i++)
        if (place - regions[i].place < regions[i].size)
            return &regions[i];
    return nullptr;
}

struct span image_rest(const struct image *image, uint64_t place)
{
    const struct region *region = image_region(image, place);
    return region ? span_from(region->bytes, place - region->place) : span_of("");
}

uint64_t image_room(const struct image *image, uint64_t place)
{
    return image_rest(image, place).size;
}

struct span image_bytes(const struct image *image, uint64_t place, uint64_t most)
{
    return fetched(image->partial, span_upto(image_rest(image, place), most));
}

struct span image_string(const struct image *image, uint64_t place, size_t most)
{
    enum { USUAL_STRING = 1024 };
    const struct span bytes = image_bytes(image, place, most < USUAL_STRING ? most : USUAL_STRING);
    const size_t length = strnlen(bytes.data, bytes.size);
    if (length < bytes.size)
        return span_upto(bytes, length);
    const struct span all = image_bytes(image, place, most);
    const size_t whole = strnlen(all.data, all.size);
    return whole < all.size ? span_upto(all, whole) : (struct span){nullptr, 0};
}

bool image_uint(const struct image *image, uint64_t place, unsigned size, uint64_t *value)
{
    const struct region *region = image_region(image, place);
    if (!region || region->size - (place - region->place) < size)
        return false;
    const struct span bytes =
        fetched(image->partial, span_upto(span_from(region->bytes, place - region->place), size));
    char padded[sizeof *value] = {};
    if (bytes.size < size)
        memcpy(padded, bytes.data, bytes.size);
    *value =
        load_uint(bytes.size < size ? padded : bytes.data, size, image->target.row->big_endian);
    return true;
}

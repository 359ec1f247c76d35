#include "decode/type_name.h"

struct span bound_name(const struct decoder *decoder, const struct pointer *pointer)
{
    const struct image *image = decoder->image;
    return pointer->kind == POINTER_SYMBOL ? image->format->bound_name(image, pointer->symbol)
                                           : span_of("");
}

struct span name_behind(const struct decoder *decoder, const struct pointer *pointer)
{
    if (pointer->has_place)
        return image_string(decoder->image, pointer->place, LONGEST_TYPE_NAME);
    /* Where the string is another module's, its _ZTS symbol says what it should hold. */
    const struct span symbol = pointer->number ? span_of("") : bound_name(decoder, pointer);
    return span_starts(symbol, NAME_PREFIX) ? span_from(symbol, PREFIX_LENGTH)
                                            : (struct span){nullptr, 0};
}

struct span name_of_object(const struct decoder *decoder, uint64_t place)
{
    const struct pointer pointer = pointer_at(decoder->image, place + decoder->layout.name);
    const struct span name = name_behind(decoder, &pointer);
    return span_from(name, span_starts(name, "*"));
}

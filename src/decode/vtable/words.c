#include "decode/vtable/words.h"

#include "decode/type_name.h"
#include "decode/vptr.h"

static struct section_extent region_as_section(const struct image *image, uint64_t place)
{
    const struct region *region = image_region(image, place);
    if (!region)
        return (struct section_extent){};
    const bool is_code = image->format->letter_at(image, place) == 't';
    return (struct section_extent){region->place, region->size, is_code, is_code, !is_code};
}

const struct section_extent *find_section(struct survey *survey, uint64_t place)
{
    static const struct section_extent none;
    const struct image *image = survey->decoder->image;
    const struct section_extent section = image->format->section_at
                                              ? image->format->section_at(image, place)
                                              : region_as_section(image, place);
    if (!section.size)
        return &none;
    struct section_extent *kept = survey->sections + !section.has_functions;
    if (!section.has_functions)
        memmove(kept + 1, kept, sizeof survey->sections - 2 * sizeof *kept);
    *kept = section;
    return kept;
}

static bool is_imported_function(const struct decoder *decoder, const struct pointer *pointer)
{
    const struct span name = bound_name(decoder, pointer);
    return !span_starts(name, "_ZT") || (name.size > 3 && strchr("hvc", name.data[3]));
}

static inline struct word word_of_pointer(struct survey *survey, const struct pointer *pointer)
{
    struct word word = {WORD_DATA, pointer->kind == POINTER_SYMBOL ? pointer->symbol : NOT_BOUND,
                        pointer->has_place ? pointer->place : NO_PLACE};
    const struct section_extent section =
        pointer->has_place ? section_around(survey, pointer->place) : (struct section_extent){};
    if (!section.has_functions || section.has_objects)
        word.type = type_behind(survey->decoder, pointer);
    if (word.type)
        word.kind = WORD_TYPE_INFO;
    else if (pointer->has_place ? section.has_functions
                                : is_imported_function(survey->decoder, pointer))
        word.kind = WORD_FUNCTION;
    return word;
}

static struct word plain_word(enum word_kind kind, int64_t number)
{
    return (struct word){kind, NOT_BOUND, NO_PLACE, number};
}

static struct word word_of_non_pointer(const struct pointer *pointer, unsigned width)
{
    if (pointer->kind == POINTER_NUMBER)
        return plain_word(WORD_NUMBER, sign_extend((uint64_t)pointer->number, width));
    return plain_word(pointer->kind == POINTER_UNKNOWN ? WORD_UNKNOWN : WORD_OUTSIDE,
                      pointer->number);
}

struct word read_pointer_word(struct survey *survey, uint64_t place)
{
    const struct image *image = survey->decoder->image;
    const unsigned width = survey->decoder->layout.word;
    const struct pointer pointer = pointer_at(image, place);
    if (pointer.kind != POINTER_ADDRESS && pointer.kind != POINTER_SYMBOL)
        return word_of_non_pointer(&pointer, width);
    struct word word = word_of_pointer(survey, &pointer);
    if (pointer.kind == POINTER_SYMBOL || image_is_object(image))
        return word;
    uint64_t raw = pointer.place;
    if (word.kind == WORD_DATA)
        image_uint(image, place, width, &raw);
    word.number = sign_extend(raw, width);
    const bool leads_nowhere =
        word.kind == WORD_DATA && !section_around(survey, pointer.place).size;
    return leads_nowhere && raw ? plain_word(WORD_NUMBER, word.number) : word;
}

/* A relative vtable reaches its type_info through a pointer: a proxy, or a slot of the GOT. */
static struct word through_proxy(struct survey *survey, uint64_t proxy)
{
    const bool is_aligned = proxy % survey->decoder->layout.word == 0;
    return is_aligned ? read_pointer_word(survey, proxy) : plain_word(WORD_OUTSIDE, 0);
}

/* A relocation measures from its own slot, so its addend makes up the way to the address point. */
static struct word read_unlinked_distance(struct survey *survey, uint64_t place, uint64_t point)
{
    const struct image *image = survey->decoder->image;
    const struct pointer distance = image->format->distance_at(image, place);
    if (distance.kind != POINTER_ADDRESS && distance.kind != POINTER_SYMBOL)
        return word_of_non_pointer(&distance, RELATIVE_SLOT);
    struct pointer target = distance;
    target.number = 0;
    target.place = distance.place + RELATIVE_SLOT;
    const struct word direct = word_of_pointer(survey, &target);
    const struct word proxied = target.has_place ? through_proxy(survey, target.place) : direct;
    if (direct.type || proxied.type)
        return direct.type ? direct : proxied;
    target.place = distance.place - (place - point);
    return word_of_pointer(survey, &target);
}

static struct word read_linked_distance(struct survey *survey, uint64_t place, uint64_t point)
{
    uint64_t raw = 0;
    if (!image_uint(survey->decoder->image, place, RELATIVE_SLOT, &raw))
        return plain_word(WORD_OUTSIDE, 0);
    const int64_t distance = sign_extend(raw, RELATIVE_SLOT);
    const uint64_t function = point + (uint64_t)distance;
    if (!distance)
        return plain_word(WORD_NUMBER, 0);
    const struct word rtti = through_proxy(survey, place + RELATIVE_SLOT + (uint64_t)distance);
    if (rtti.type)
        return rtti;
    return section_around(survey, function).has_functions
               ? (struct word){WORD_FUNCTION, NOT_BOUND, function, distance}
               : plain_word(WORD_NUMBER, distance);
}

struct word read_word(struct survey *survey, uint64_t place, uint64_t point)
{
    const struct image *image = survey->decoder->image;
    if (!survey->group.is_relative)
        return read_pointer_word(survey, place);
    return image_is_object(image) && image->format->distance_at
               ? read_unlinked_distance(survey, place, point)
               : read_linked_distance(survey, place, point);
}

bool read_plain_functions(struct survey *survey, uint64_t end)
{
    enum { MOST = 128 };
    const struct image *image = survey->decoder->image;
    struct group *group = &survey->group;
    const struct section_extent code = survey->sections[0];
    if (group->is_relative || !image->format->addresses_from || code.has_objects)
        return true;
    const uint64_t place = place_of_word(group, group->words.count);
    const uint64_t room = (end - place) / group->width;
    uint64_t targets[MOST];
    const size_t count = image->format->addresses_from(image, place, code, targets,
                                                       room < MOST ? (size_t)room : MOST);
    if (!VEC_RESERVE(&group->words, group->words.count + count))
        return no_memory(survey->decoder->error);
    for (size_t i = 0; i < count; i++) {
        group->words.items[group->words.count++] = (struct word){
            WORD_FUNCTION, NOT_BOUND, targets[i], sign_extend(targets[i], group->width)};
        expect_place(&survey->aliases, targets[i]);
    }
    return charge_budget(survey->decoder, count * COST_OF_A_WORD);
}

void begin_group(struct survey *survey, uint64_t place, bool is_relative)
{
    struct group *group = &survey->group;
    group->place = place;
    group->width = is_relative ? RELATIVE_SLOT : survey->decoder->layout.word;
    group->is_relative = is_relative;
    group->is_construction = false;
    group->type = nullptr;
    group->words.count = group->tables.count = group->subobjects.count = 0;
}

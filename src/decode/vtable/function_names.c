#include "decode/vtable/function_names.h"

#include "decode/vtable/slot_symbols.h"
#include "decode/vtable/stubs.h"
#include "decode/vtable/words.h"

bool may_be_virtual(const struct survey *survey, const struct word *word)
{
    const struct image *image = survey->decoder->image;
    return word->symbol == NOT_BOUND ||
           fitness_of(image->format->bound_name(image, word->symbol)) != NO_MEMBER;
}

static bool name_by_number(struct survey *survey, const struct word *word,
                           struct function_name *name)
{
    const uint32_t number = word->symbol;
    struct decoder *decoder = survey->decoder;
    uint32_t *known = &survey->name_numbers[number];
    if (!*known) {
        const struct span text = decoder->image->format->bound_name(decoder->image, number);
        struct function_name copy = {nullptr, flags_of_slot(text)};
        if (fitness_of(text) != LABEL)
            copy.text = arena_copy_n(decoder->arena, text.data, text.size);
        if (word->place != NO_PLACE &&
            is_weak_at(&survey->aliases, code_place(decoder->image, word->place)))
            copy.flags |= ZTI_ENTRY_WEAK;
        if (!charge_budget(decoder, text.size))
            return false;
        if (!VEC_PUSH(&survey->bound_names, copy))
            return no_memory(decoder->error);
        *known = (uint32_t)survey->bound_names.count;
    }
    *name = survey->bound_names.items[*known - 1];
    return true;
}

/* The word itself, unless it leads to a stub. */
static struct word past_stub(struct survey *survey, const struct word *word)
{
    const struct image *image = survey->decoder->image;
    if (word->symbol != NOT_BOUND || !section_around(survey, word->place).has_stubs ||
        image_is_object(image))
        return *word;
    const uint64_t pointer = pointer_of_stub(image, word->place);
    const struct word target = pointer == NO_PLACE ? *word : read_pointer_word(survey, pointer);
    return target.kind == WORD_FUNCTION && may_be_virtual(survey, &target) ? target : *word;
}

bool name_function(struct survey *survey, const struct word *word, zti_entry *entry)
{
    const struct image *image = survey->decoder->image;
    const struct word target = past_stub(survey, word);
    const uint64_t place = code_place(image, target.place);
    struct function_name name = {};
    if (target.symbol != NOT_BOUND && !name_by_number(survey, &target, &name))
        return false;
    if (!name.text && target.place != NO_PLACE &&
        !name_at(&survey->aliases, survey->decoder, place,
                 (struct slot_context){survey->group.type, entry}, &name))
        return false;
    const bool is_here = target.place != NO_PLACE && !name.is_import;
    entry->symbol = name.text;
    entry->flags = name.flags | (is_here ? ZTI_ENTRY_HAS_ADDRESS : 0);
    entry->address = is_here ? address_of_place(image, place) : 0;
    return true;
}

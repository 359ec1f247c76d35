#include "decode/vtable/entries.h"

#include "decode/vtable/function_names.h"
#include "decode/vtable/seams.h"
#include "decode/vtable/subobjects.h"
#include "decode/vtable/tables.h"

zti_entry *new_entries(struct survey *survey, struct vtable *vtable, size_t count)
{
    zti_entry *entries = arena_array(survey->decoder->arena, count, sizeof *entries);
    if (!entries) {
        (void)no_memory(survey->decoder->error);
        return nullptr;
    }
    vtable->entries = entries;
    vtable->info.entry_count = count;
    vtable->info.flags |= ZTI_VTABLE_HAS_ENTRIES;
    return entries;
}

bool check_word(struct survey *survey, const struct vtable *vtable, const struct word *word,
                uint64_t offset)
{
    const char *symbol = vtable->info.head.symbol;
    if (word->kind == WORD_UNKNOWN)
        return unknown_relocation(survey->decoder, symbol, word->number, offset);
    return word->kind != WORD_OUTSIDE || runs_past_section(survey->decoder, symbol);
}

/* An offset is never relocated, but may have looked like an address. */
static zti_entry number_entry(const struct group *group, size_t index, zti_role role)
{
    return (zti_entry){(uint32_t)(index * group->width), role,
                       .value = group->words.items[index].number};
}

static zti_entry rtti_entry(const struct survey *survey, size_t index)
{
    const struct word *word = &survey->group.words.items[index];
    zti_entry entry = {(uint32_t)(index * survey->group.width), ZTI_ROLE_RTTI};
    entry.symbol = word->type ? word->type->symbol : nullptr;
    if (word->type ? is_own(word->type) : word->place != NO_PLACE) {
        entry.flags = ZTI_ENTRY_HAS_ADDRESS;
        entry.address = word->type ? word->type->address
                                   : address_of_place(survey->decoder->image, word->place);
    }
    return entry;
}

/* Until its seam is settled, all that follows an address point is taken for functions. */
static bool fill_table(struct survey *survey, const struct table *table, zti_entry *entries)
{
    const struct group *group = &survey->group;
    const size_t top = table->point - BEFORE_POINT;
    for (size_t i = table->first; i <= top; i++)
        entries[i] = number_entry(group, i, i < top ? ZTI_ROLE_OFFSET : ZTI_ROLE_OFFSET_TO_TOP);
    entries[top + 1] = rtti_entry(survey, top + 1);
    for (size_t i = table->point; i < table->end; i++) {
        const struct word *word = &group->words.items[i];
        entries[i] = (zti_entry){(uint32_t)(i * group->width), ZTI_ROLE_FUNCTION};
        if (word->kind != WORD_NUMBER && !name_function(survey, word, &entries[i]))
            return false;
        if (word->kind == WORD_NUMBER && word->number) {
            entries[i].flags = ZTI_ENTRY_HAS_ADDRESS;
            entries[i].address = (uint64_t)word->number;
        }
    }
    return true;
}

bool make_entries(struct survey *survey, struct vtable *vtable)
{
    struct group *group = &survey->group;
    const bool skips = (survey->decoder->options.flags & READ_NO_ENTRIES) && is_plain(group);
    for (size_t i = 0; i < group->words.count; i++)
        if (!check_word(survey, vtable, &group->words.items[i], i * group->width))
            return false;
    /* Such as a placeholder, in a program that has no runtime. */
    if (!group->tables.count)
        return true;
    if (skips)
        return settle_seams(survey, nullptr);
    zti_entry *entries = new_entries(survey, vtable, group->words.count);
    if (!entries)
        return false;
    give_offsets_their_own(survey);
    for (size_t i = 0; i < group->tables.count; i++)
        if (!fill_table(survey, &group->tables.items[i], entries))
            return false;
    return settle_seams(survey, entries);
}

#include "decode/vtable/measure.h"

#include "decode/vtable/function_names.h"
#include "decode/vtable/group_start.h"
#include "decode/vtable/landmarks.h"
#include "decode/vtable/slot_symbols.h"
#include "decode/vtable/subobjects.h"
#include "decode/vtable/tables.h"
#include "decode/vtable/words.h"

static const struct table *last_table(const struct group *group)
{
    return &group->tables.items[group->tables.count - 1];
}

static uint32_t known_function_count(const struct survey *survey, const zti_typeinfo *type,
                                     bool even_open)
{
    const struct class_facts *facts = facts_of(survey, type);
    return facts && (even_open || !facts->is_count_open) ? facts->function_count : UNKNOWN_COUNT;
}

static bool may_have_any_nulls(struct survey *survey)
{
    return pure_may_be_null(survey) ||
           virtual_bases_of(survey, survey->group.type) != BASES_NOT_VIRTUAL;
}

/* Past the last function of the last table. What anything else refers to is another object. */
static size_t end_of_functions(struct survey *survey)
{
    const struct group *group = &survey->group;
    const struct table *table = last_table(group);
    const size_t next = first_reference(survey, place_of_word(group, table->point) + 1);
    const uint64_t limit =
        next < survey->references.count ? survey->references.items[next].key : NO_PLACE;
    size_t end = table->point;
    for (size_t i = end; i < table->end && place_of_word(group, i) < limit; i++) {
        const struct word *word = &group->words.items[i];
        if (is_zero(word))
            continue;
        if (word->kind != WORD_FUNCTION ||
            (i != end && i != end + DESTRUCTOR_SLOTS && !may_have_any_nulls(survey)))
            break;
        end = i + 1;
    }
    return end;
}

/* The end that the same class's table has in another group, if it fits here; else 0. */
static size_t end_by_precedent(const struct survey *survey, bool even_open)
{
    const struct table *table = last_table(&survey->group);
    const uint32_t count =
        known_function_count(survey, table->owner ? table->owner->type : nullptr, even_open);
    if (count > table->end - table->point)
        return 0;
    for (size_t i = table->point; i < table->point + count; i++) {
        const struct word *word = &survey->group.words.items[i];
        if (word->kind != WORD_FUNCTION && !is_zero(word))
            return 0;
    }
    return table->point + count;
}

/* A class has every slot of its primary base. */
static size_t inherited_count(const struct survey *survey)
{
    const struct group *group = &survey->group;
    size_t most = 0;
    for (size_t i = 1; i < group->subobjects.count; i++) {
        const struct subobject *base = &group->subobjects.items[i];
        const uint32_t count = known_function_count(survey, base->type, false);
        if (base->has_offset && base->offset == last_table(group)->offset &&
            count != UNKNOWN_COUNT && count > most)
            most = count;
    }
    return most;
}

static void measure_end(struct survey *survey, struct site *site)
{
    struct group *group = &survey->group;
    const struct image *image = survey->decoder->image;
    const size_t precedent = end_by_precedent(survey, false);
    const size_t end = precedent ? precedent : end_of_functions(survey);
    const size_t count = end - last_table(group)->point;
    /* Otherwise the last of them might be an array that only code refers to. */
    const bool is_bounded = precedent || survey->has_code_references || count <= 1 ||
                            (image->has_symtab && site->vtable != NO_RECORD) ||
                            count <= inherited_count(survey);
    site->flags |= is_bounded ? 0 : ZTI_VTABLE_OPEN_END;
    site->end = place_of_word(group, end);
    site->has_zeros_after =
        !precedent && end < group->words.count && is_zero(&group->words.items[end]);
    group->words.count = group->tables.items[group->tables.count - 1].end = end;
}

bool measure_site(struct survey *survey, struct site *site)
{
    const struct group *group = &survey->group;
    if (!load_group(survey, site))
        return false;
    if (site->vtable == NO_RECORD && group->type != site->type)
        site->end = site->start;
    if (!group->tables.count || site->end == site->start)
        return true;
    site->point = place_of_word(group, group->tables.items[0].point);
    site->type = group->type;
    site->class_count = group->subobjects.count;
    measure_end(survey, site);
    if (site->vtable != NO_RECORD)
        return true;
    const bool has_vbases = virtual_bases_of(survey, site->type) != BASES_NOT_VIRTUAL;
    const bool is_second = !is_own(site->type) || facts_of(survey, site->type)->has_vtable;
    site->is_construction = is_second;
    if ((is_second && !has_vbases) || !measure_start(survey, site))
        site->end = site->start;
    return true;
}

static bool lacks_destructors(struct survey *survey, const struct site *site, bool *lacks)
{
    const struct group *group = &survey->group;
    bool is_abstract = site->is_construction;
    for (size_t i = 0; i < group->words.count && place_of_word(group, i) < site->end; i++) {
        zti_entry entries[] = {{}, {}};
        const struct word *word = &group->words.items[i];
        if (word->kind == WORD_FUNCTION && !name_function(survey, word, &entries[1]))
            return false;
        is_abstract |= (entries[1].flags & ZTI_ENTRY_PURE) != 0;
        const bool is_null_pair =
            i > last_table(group)->point && is_zero(word) && is_zero(word - 1);
        if (is_null_pair || is_destructor(entries[1].symbol))
            return true;
    }
    *lacks = is_abstract;
    return true;
}

bool take_null_functions(struct survey *survey, struct site *site)
{
    const struct group *group = &survey->group;
    struct site wider = *site;
    wider.end = ceiling_over(survey, site->end);
    bool may_be_destructors = false;
    if (!load_group(survey, &wider))
        return false;
    if (!group->tables.count)
        return true;
    if (!lacks_destructors(survey, site, &may_be_destructors))
        return false;
    const size_t end = (size_t)((site->end - site->start) / group->width);
    size_t zeros = 0;
    while (end + zeros < group->words.count && is_zero(&group->words.items[end + zeros]))
        zeros++;
    const size_t precedent = end_by_precedent(survey, true);
    if (precedent >= end) {
        site->end = place_of_word(group, precedent);
        return true;
    }
    if (!(may_be_destructors && zeros >= DESTRUCTOR_SLOTS) &&
        !(zeros && may_have_any_nulls(survey)))
        return true;
    /* Vtables and type_info need no padding, except on 64-bit Windows. */
    const bool is_padded = survey->decoder->image->target.system == MINGW && group->width > 4;
    const bool is_wedged = place_of_word(group, end + zeros) == wider.end;
    struct site *next = site + 1 < survey->sites.items + survey->sites.count ? site + 1 : nullptr;
    if (next && next->start == wider.end &&
        ((next->flags & ZTI_VTABLE_OPEN_START) || may_lack_vcall_offsets(survey, next))) {
        next->flags |= ZTI_VTABLE_OPEN_START;
        site->end +=
            may_be_destructors && zeros >= DESTRUCTOR_SLOTS ? DESTRUCTOR_SLOTS * group->width : 0;
    } else if (is_wedged && !is_padded) {
        site->end = wider.end;
        return true;
    } else if (is_wedged) {
        const bool is_pair = may_be_destructors && zeros == DESTRUCTOR_SLOTS;
        site->end = wider.end - (is_pair ? 0 : group->width);
    }
    site->flags |= ZTI_VTABLE_OPEN_END;
    return true;
}

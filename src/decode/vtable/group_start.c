#include "decode/vtable/group_start.h"

#include "decode/vtable/landmarks.h"
#include "decode/vtable/subobjects.h"
#include "decode/vtable/tables.h"
#include "decode/vtable/words.h"

enum { LARGEST_LIKELY_OFFSET = 1 << 24 };

static struct word offset_before(struct survey *survey, const struct site *site, size_t count)
{
    const uint64_t top = site->point - (uint64_t)BEFORE_POINT * survey->group.width;
    return read_word(survey, top - (uint64_t)count * survey->group.width, site->point);
}

static bool is_likely_offset(int64_t number)
{
    return number > -LARGEST_LIKELY_OFFSET && number < LARGEST_LIKELY_OFFSET;
}

static bool leads_to_a_table(const struct group *group, int64_t offset)
{
    for (size_t i = 1; i < group->tables.count && i < MOST_OFFSETS; i++)
        if (group->tables.items[i].offset == offset)
            return true;
    return false;
}

/* Whether a pointer to `point` has one to another vtable beside it, as an object's vptr has not. */
static bool is_in_vtt(struct survey *survey, uint64_t point)
{
    enum { MOST_TRIED = 8 };
    const struct keyed *references = survey->references.items;
    const size_t first = first_reference(survey, point);
    for (size_t i = first;
         i < survey->references.count && i < first + MOST_TRIED && references[i].key == point;
         i++) {
        const uint64_t source = survey->sources.items[references[i].index];
        for (int side = -1; source != NO_PLACE && side <= 1; side += 2) {
            const struct word word = read_pointer_word(
                survey, source + (uint64_t)(side * (int64_t)survey->decoder->layout.word));
            if (word.kind == WORD_DATA && word.place != NO_PLACE &&
                site_of_point(survey, word.place))
                return true;
        }
    }
    return false;
}

/* Where bases are another module's, only the numbers themselves show which are offsets. */
static size_t guess_offset_count(struct survey *survey, struct site *site, size_t count,
                                 size_t room)
{
    const struct group *group = &survey->group;
    const bool has_vbases = count || is_pointed_at(survey, site->point);
    size_t numbers = count;
    for (; numbers < room && numbers < MOST_OFFSETS; numbers++) {
        const struct word word = offset_before(survey, site, numbers + 1);
        const bool is_likely = word.kind == WORD_NUMBER && is_likely_offset(word.number) &&
                               (word.number >= 0 || !is_own(site->type));
        if (leads_to_a_table(group, word.number) || (has_vbases && is_likely && word.number))
            count = numbers + 1;
        else if (!is_likely)
            break;
    }
    /* Nothing pads a vtable, so zeros that reach back to a type_info or a VTT are its own. */
    const bool meets_object =
        numbers == room || offset_before(survey, site, numbers + 1).kind == WORD_DATA;
    if (meets_object && (count || is_in_vtt(survey, site->point)) &&
        survey->decoder->image->format->has_symbol_sizes)
        return numbers;
    site->flags |= numbers > count || (numbers && numbers < room) ? ZTI_VTABLE_OPEN_START : 0;
    return count;
}

bool measure_start(struct survey *survey, struct site *site)
{
    const struct group *group = &survey->group;
    const uint64_t floor = floor_under(survey, site->start);
    const size_t room = floor < site->start ? (size_t)((site->start - floor) / group->width) : 0;
    const struct vbase_offsets vbases = find_vbase_offsets(survey, group->tables.items, nullptr);
    if (vbases.reach > room)
        return false;
    bool has_distance = false;
    for (size_t i = 1; i <= vbases.reach; i++) {
        const struct word word = offset_before(survey, site, i);
        if (!may_be_offset(&word) && !word.number)
            return false;
        has_distance |= word.number != 0;
    }
    const size_t count =
        vbases.is_whole ? vbases.reach : guess_offset_count(survey, site, vbases.reach, room);
    site->start -= (uint64_t)count * group->width;
    const bool shows_vbases =
        count && (has_distance || count > vbases.reach || is_pointed_at(survey, site->point));
    /* A vtable is made along with its type_info, unless it is a base's construction vtable. */
    if (!is_own(site->type))
        return shows_vbases || is_pointed_at(survey, site->point);
    return shows_vbases || site->end > site->point ||
           (pure_may_be_null(survey) && site->has_zeros_after && !room);
}

void look_for_vcall_offsets(struct survey *survey)
{
    begin_group(survey, 0, survey->is_relative);
    for (size_t i = 0; i < survey->sites.count && !survey->omits_vcall_offsets; i++) {
        const struct site *site = &survey->sites.items[i];
        if (!site->is_virtual_in_complete || site->vtable != NO_RECORD ||
            (site->flags & ZTI_VTABLE_OPEN_START))
            continue;
        const uint32_t known = facts_of(survey, site->type)->offset_counts[true];
        const size_t count =
            (size_t)((site->point - site->start) / survey->group.width) - BEFORE_POINT;
        const struct word before = offset_before(survey, site, count + 1);
        survey->omits_vcall_offsets =
            known != UNKNOWN_COUNT && count < known &&
            (floor_under(survey, site->start) == site->start || !may_be_offset(&before)) &&
            !survey->is_relative;
    }
}

void take_vcall_offsets(struct survey *survey, struct site *site)
{
    begin_group(survey, site->start, site->flags & ZTI_VTABLE_RELATIVE);
    const unsigned width = survey->group.width;
    const uint64_t floor = floor_under(survey, site->start);
    const uint64_t before = site > survey->sites.items ? site[-1].end : 0;
    const uint64_t top = site->point - (uint64_t)BEFORE_POINT * width;
    const uint32_t known = facts_of(survey, site->type)->offset_counts[true];
    uint64_t start = site->start;
    while (start > floor && start > before && (top - start) / width < MOST_OFFSETS &&
           (top - start) / width != known) {
        const struct word word = read_word(survey, start - width, site->point);
        if (!may_be_offset(&word) || !is_likely_offset(word.number))
            break;
        start -= width;
    }
    if ((top - start) / width == known)
        site->flags &= ~(uint32_t)ZTI_VTABLE_OPEN_START;
    if ((top - start) / width == known || start == floor || start == before)
        site->start = start;
    else if (start != site->start)
        site->flags |= ZTI_VTABLE_OPEN_START;
}

#include "decode/vtable/tables.h"

#include "decode/vtable/function_names.h"
#include "decode/vtable/landmarks.h"
#include "decode/vtable/subobjects.h"
#include "decode/vtable/words.h"

enum { LONGEST_RUN = 256 };

static bool add_table(struct survey *survey, size_t point)
{
    struct group *group = &survey->group;
    const size_t top = point - BEFORE_POINT;
    const struct table table = {group->tables.count ? top : 0, point, group->words.count,
                                (int64_t)-(uint64_t)group->words.items[top].number};
    if (group->tables.count)
        group->tables.items[group->tables.count - 1].end = top;
    return VEC_PUSH(&group->tables, table) || no_memory(survey->decoder->error);
}

static size_t last_point(const struct group *group)
{
    return group->tables.count ? group->tables.items[group->tables.count - 1].point : 0;
}

/* Whether the word that was read last is the type_info of a new table. */
static bool starts_table(const struct group *group)
{
    const size_t count = group->words.count;
    if (count < last_point(group) + BEFORE_POINT)
        return false;
    const struct word *word = &group->words.items[count - 1];
    /* A type_info of a kind that zti does not know is only data. */
    if (!group->tables.count)
        return is_zero(word - 1) && (word->type || (word->kind == WORD_DATA && !word->number));
    const struct word *first = &group->words.items[group->tables.items[0].point - 1];
    return first->type ? word->type == first->type
                       : word->symbol == first->symbol && word->place == first->place;
}

static bool belongs(struct survey *survey, const struct word *word)
{
    const struct group *group = &survey->group;
    if (word->kind == WORD_TYPE_INFO)
        return starts_table(group) && (!group->tables.count || word[-1].number);
    if (word->kind == WORD_FUNCTION)
        return may_be_virtual(survey, word);
    return word->kind == WORD_NUMBER ||
           (may_be_offset(word) && section_around(survey, word->place).place !=
                                       section_around(survey, group->place).place);
}

static bool read_words(struct survey *survey, const struct site *site)
{
    struct group *group = &survey->group;
    while (site->end - place_of_word(group, group->words.count) >= group->width) {
        const uint64_t place = place_of_word(group, group->words.count);
        const size_t point = group->tables.count ? last_point(group) : BEFORE_POINT;
        if (!charge_budget(survey->decoder, COST_OF_A_WORD))
            return false;
        if (!VEC_PUSH(&group->words, read_word(survey, place, place_of_word(group, point))))
            return no_memory(survey->decoder->error);
        const struct word *word = &group->words.items[group->words.count - 1];
        expect_place(&survey->aliases, word->place);
        if (site->is_measured && !belongs(survey, word)) {
            group->words.count--;
            break;
        }
        if (word->kind != WORD_FUNCTION && starts_table(group) &&
            !add_table(survey, group->words.count))
            return false;
        if (word->kind != WORD_NUMBER && !read_plain_functions(survey, site->end))
            return false;
    }
    return true;
}

/* The first word from `at` on that is not a number from `least` to `most`. */
static size_t past_numbers(const struct group *group, size_t at, int64_t least, int64_t most)
{
    const struct word *words = group->words.items;
    const size_t limit =
        at + LONGEST_RUN < group->words.count ? at + LONGEST_RUN : group->words.count;
    while (at < limit && words[at].kind == WORD_NUMBER && words[at].number >= least &&
           words[at].number <= most)
        at++;
    return at;
}

/* Whether the numbers from `point` on are the offsets of a table that something points at. */
static bool leads_to_known_point(const struct survey *survey, size_t point)
{
    const struct group *group = &survey->group;
    const size_t next = first_reference(survey, place_of_word(group, point));
    const size_t end = group->tables.count ? past_numbers(group, point, 0, 0)
                                           : past_numbers(group, point, INT64_MIN, INT64_MAX);
    return next < survey->references.count &&
           survey->references.items[next].key <= place_of_word(group, end) &&
           survey->references.items[next].key < place_of_word(group, group->words.count);
}

/* Without RTTI, an address point is where a VTT leads, or where the numbers around it say. */
static bool is_bare_point(const struct survey *survey, size_t point)
{
    const struct group *group = &survey->group;
    const struct word *top = &group->words.items[point - BEFORE_POINT];
    const bool is_first = !group->tables.count;
    if (!is_zero(top + 1) || (is_first ? !is_zero(top) : top->kind != WORD_NUMBER || !top->number))
        return false;
    if (is_pointed_at(survey, place_of_word(group, point)))
        return true;
    if (leads_to_known_point(survey, point))
        return false;
    /* Null functions may follow, and then a function, or the negative numbers of another table. */
    const size_t end = past_numbers(group, point, 0, 0);
    if (end == group->words.count || !may_be_offset(&group->words.items[end]))
        return is_first ? end == point || point == BEFORE_POINT : end == point || top->number < 0;
    return is_first && !group->is_construction && group->words.items[end].number < 0;
}

static bool find_bare_tables(struct survey *survey)
{
    struct group *group = &survey->group;
    for (size_t point = BEFORE_POINT; point <= group->words.count; point++) {
        if (!charge_budget(survey->decoder, COST_OF_A_WORD))
            return false;
        if (point >= last_point(group) + BEFORE_POINT && is_bare_point(survey, point) &&
            !add_table(survey, point))
            return false;
    }
    /* Relative functions were measured from a guess. */
    for (size_t i = 0; group->is_relative && i < group->tables.count; i++) {
        const struct table *table = &group->tables.items[i];
        for (size_t j = table->point; j < table->end; j++)
            group->words.items[j] =
                read_word(survey, place_of_word(group, j), place_of_word(group, table->point));
    }
    return true;
}

bool load_group(struct survey *survey, const struct site *site)
{
    struct group *group = &survey->group;
    begin_group(survey, site->start, site->flags & ZTI_VTABLE_RELATIVE);
    group->is_construction = site->is_construction;
    if (!read_words(survey, site) || (!group->tables.count && !find_bare_tables(survey)))
        return false;
    if (!group->tables.count)
        return true;
    group->tables.items[group->tables.count - 1].end = group->words.count;
    group->type = group->words.items[group->tables.items[0].point - 1].type;
    return find_subobjects(survey, !is_plain(group) || site->is_measured);
}

bool has_pointers(const struct group *group)
{
    for (size_t i = 0; i < group->words.count; i++)
        if (group->words.items[i].kind == WORD_TYPE_INFO ||
            group->words.items[i].kind == WORD_FUNCTION)
            return true;
    return false;
}

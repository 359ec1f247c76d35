#include "decode/vtable/seams.h"

#include "decode/vtable/slot_symbols.h"
#include "decode/vtable/subobjects.h"
#include "decode/vtable/tables.h"

enum { MOST_ROUNDS = 8, MOST_TABLES_COMPARED = 256 };

/* A large offset can look like the address of code. Most are distances between subobjects. */
static bool is_distance(const struct group *group, const struct table *table, int64_t number)
{
    for (size_t i = 0; number && i < group->tables.count && i < MOST_TABLES_COMPARED; i++)
        if ((uint64_t)group->tables.items[i].offset - (uint64_t)table->offset == (uint64_t)number)
            return true;
    return false;
}

void give_offsets_their_own(struct survey *survey)
{
    struct group *group = &survey->group;
    for (size_t i = 1; i < group->tables.count; i++) {
        struct table *before = &group->tables.items[i - 1];
        struct table *after = before + 1;
        const size_t top = after->point - BEFORE_POINT;
        const size_t reach = find_vbase_offsets(survey, after, nullptr).reach;
        after->first = top - before->point >= reach ? top - reach : top;
        for (size_t at = after->first; at > before->point; at--) {
            const struct word *word = &group->words.items[at - 1];
            if (!may_be_offset(word) && !is_distance(group, after, word->number))
                break;
            after->first = word->number ? at - 1 : after->first;
        }
        before->end = after->first;
    }
}

static bool is_null(const zti_entry *entry)
{
    return entry->role == ZTI_ROLE_FUNCTION && !entry->symbol &&
           !(entry->flags & ZTI_ENTRY_HAS_ADDRESS);
}

/* What the functions from `first` to `end` show. */
struct signs {
    bool has_pure, has_destructor, has_null_pair;
};

static struct signs signs_among(const zti_entry *entries, size_t first, size_t end)
{
    struct signs signs = {};
    for (size_t i = first; i < end; i++) {
        if (entries[i].role != ZTI_ROLE_FUNCTION)
            continue;
        signs.has_pure |= (entries[i].flags & ZTI_ENTRY_PURE) != 0;
        signs.has_destructor |= is_destructor(entries[i].symbol);
        signs.has_null_pair |= i > first && is_null(&entries[i]) && is_null(&entries[i - 1]);
    }
    return signs;
}

/* One seam, while it is decided. Its place is from `low` to `high`. */
struct seam {
    struct survey *survey;
    const zti_entry *entries;
    const struct table *before, *after;
    size_t low, high, top;
    bool lacks_destructors; /* the group is one whose destructors GCC leaves null */
};

/* A virtual base has a vcall offset for each function that it or a non-virtual base declares. */
static size_t most_offsets(const struct seam *seam, struct vbase_offsets vbases)
{
    const struct group *group = &seam->survey->group;
    const struct subobject *owner = seam->after->owner;
    /* Those of a base that is another module's are among the first table's offsets. */
    const size_t all_vbases = group->tables.items[0].point - BEFORE_POINT;
    size_t count = vbases.is_whole || all_vbases <= vbases.count ? vbases.count : all_vbases - 1;
    for (const struct table *table = seam->after; table < group->tables.items + group->tables.count;
         table++) {
        if (table != seam->after && table->first + BEFORE_POINT < table->point &&
            !(owner && table->owner && table->owner->root == owner->root))
            break;
        if (!can_afford(seam->survey, 1 + table->end - table->point))
            break;
        const struct signs signs = signs_among(seam->entries, table->point, table->end);
        const bool may_have_lost_slots =
            vbases.count && table->point < table->end && is_null(&seam->entries[table->point]);
        const bool has_destructor =
            signs.has_destructor ||
            (seam->lacks_destructors && signs.has_null_pair && !may_have_lost_slots);
        count += table->end - table->point - has_destructor;
    }
    return count;
}

/* Only a table whose class has a virtual base can have lost its primary base. */
static bool may_have_lost_primary(const struct seam *seam)
{
    const struct table *table = seam->before;
    const struct group *group = &seam->survey->group;
    if (table->first + BEFORE_POINT == table->point)
        return false;
    const struct vbase_offsets vbases = find_vbase_offsets(seam->survey, table, nullptr);
    if (vbases.is_whole && !table->owner->is_virtual &&
        table->point - BEFORE_POINT - table->first == vbases.count)
        return false; /* it would have that base's vcall offsets */
    return table != group->tables.items || group->is_construction ||
           table->point - BEFORE_POINT - table->first > 2;
}

/* Gives the seam's place, and whether that is more than a guess. */
static size_t place_seam(const struct seam *seam, bool *is_sure)
{
    const struct vbase_offsets vbases = find_vbase_offsets(seam->survey, seam->after, nullptr);
    const struct subobject *owner = seam->after->owner;
    const struct signs signs = signs_among(seam->entries, seam->before->point, seam->low);
    *is_sure = true;
    if (owner && !owner->is_virtual && vbases.is_whole)
        return seam->high;
    const bool may_be_destructors = seam->lacks_destructors && !signs.has_null_pair &&
                                    seam->high - seam->low >= DESTRUCTOR_SLOTS;
    const bool may_be_lost = may_have_lost_primary(seam);
    const bool may_be_pure = pure_may_be_null(seam->survey);
    if (!may_be_destructors && !may_be_lost && !may_be_pure)
        return seam->low;
    const size_t most = most_offsets(seam, vbases);
    const size_t surplus = seam->top - seam->low > most ? seam->top - seam->low - most : 0;
    *is_sure = false;
    if (may_be_destructors && surplus && surplus <= DESTRUCTOR_SLOTS)
        return seam->low + DESTRUCTOR_SLOTS;
    return seam->low + surplus < seam->high ? seam->low + surplus : seam->high;
}

static void learn(const struct doubt *doubt, size_t place)
{
    if (doubt->before) {
        doubt->before->function_count = (uint32_t)(place - doubt->point);
        doubt->before->is_count_open = false;
    }
    if (doubt->after)
        doubt->after->offset_counts[doubt->after_is_virtual] = (uint32_t)(doubt->next_top - place);
}

static void cut(const struct doubt *doubt, size_t place, uint32_t flags)
{
    for (size_t i = doubt->low; i < doubt->high; i++) {
        doubt->entries[i].role = i < place ? ZTI_ROLE_FUNCTION : ZTI_ROLE_OFFSET;
        doubt->entries[i].flags = flags | (i < place ? 0 : doubt->offset_flags);
    }
}

static struct class_facts *facts_of_table(const struct survey *survey, const struct table *table)
{
    return table->owner ? facts_of(survey, table->owner->type) : nullptr;
}

static bool settle_seam(struct survey *survey, zti_entry *entries, struct table *after,
                        bool lacks_destructors)
{
    struct table *before = after - 1;
    struct seam seam = {survey,
                        entries,
                        before,
                        after,
                        after->first,
                        after->first,
                        after->point - BEFORE_POINT,
                        lacks_destructors};
    while (seam.low > before->point && is_null(&entries[seam.low - 1]))
        seam.low--;
    bool is_sure = true;
    const size_t place = seam.low == seam.high ? seam.low : place_seam(&seam, &is_sure);
    struct doubt doubt = {entries,
                          before->point,
                          seam.low,
                          seam.high,
                          seam.top,
                          facts_of_table(survey, before),
                          facts_of_table(survey, after),
                          after->owner && after->owner->is_virtual};
    cut(&doubt, place, is_sure ? 0 : ZTI_ENTRY_UNSURE);
    before->end = after->first = place;
    doubt.offset_flags = find_vbase_offsets(survey, after, entries).is_whole ? ZTI_ENTRY_VCALL : 0;
    if (is_sure)
        learn(&doubt, place);
    return is_sure || VEC_PUSH(&survey->doubts, doubt) || no_memory(survey->decoder->error);
}

/* A linked file may mix the work of several compilers. */
static bool is_by_clang(const struct survey *survey)
{
    const struct image *image = survey->decoder->image;
    return survey->group.is_relative || (image_is_object(image) && image->clang_version);
}

bool settle_seams(struct survey *survey, zti_entry *entries)
{
    struct group *group = &survey->group;
    struct table *last = &group->tables.items[group->tables.count - 1];
    struct class_facts *facts = facts_of_table(survey, last);
    if (facts &&
        (group->is_whole || (!group->may_lack_nulls && facts->function_count == UNKNOWN_COUNT))) {
        facts->function_count = (uint32_t)(last->end - last->point);
        facts->is_count_open = !group->is_whole;
    }
    if (group->tables.count > 1) {
        const struct signs signs = signs_among(entries, 0, group->words.count);
        const bool lacks_destructors = !signs.has_destructor && !is_by_clang(survey) &&
                                       (signs.has_pure || group->is_construction);
        /* From the last, whose end is known, since each table says something of its offsets. */
        for (struct table *table = last; table > group->tables.items; table--)
            if (!settle_seam(survey, entries, table, lacks_destructors))
                return false;
    }
    if (group->tables.items[0].point > BEFORE_POINT)
        find_vbase_offsets(survey, group->tables.items, entries);
    return true;
}

static bool settle_doubt(const struct doubt *doubt)
{
    const uint32_t functions = doubt->before ? doubt->before->function_count : UNKNOWN_COUNT;
    const uint32_t offsets =
        doubt->after ? doubt->after->offset_counts[doubt->after_is_virtual] : UNKNOWN_COUNT;
    const uint64_t place = functions != UNKNOWN_COUNT ? (uint64_t)doubt->point + functions
                                                      : (uint64_t)doubt->next_top - offsets;
    if (place < doubt->low || place > doubt->high)
        return false;
    cut(doubt, (size_t)place, 0);
    learn(doubt, (size_t)place);
    return true;
}

void settle_doubts(struct survey *survey)
{
    for (unsigned round = 0; round < MOST_ROUNDS; round++) {
        size_t left = 0;
        for (size_t i = 0; i < survey->doubts.count; i++)
            if (!settle_doubt(&survey->doubts.items[i]))
                survey->doubts.items[left++] = survey->doubts.items[i];
        survey->doubts.count = left;
    }
}

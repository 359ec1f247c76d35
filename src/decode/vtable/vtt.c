#include "decode/vtable/vtt.h"

#include "decode/type_name.h"
#include "decode/vtable/entries.h"
#include "decode/vtable/landmarks.h"
#include "decode/vtable/subobjects.h"
#include "decode/vtable/tables.h"
#include "decode/vtable/words.h"

enum { COST_OF_AN_ENTRY = 16, LONGEST_RUN = 64 };

static struct site *site_behind(struct survey *survey, uint64_t place, uint64_t *point)
{
    *point = read_pointer_word(survey, place).place;
    return *point == NO_PLACE ? nullptr : site_of_point(survey, *point);
}

/* The next base of that type in the order of a VTT: the non-virtual ones come first. */
static struct subobject *unclaimed_base(struct survey *survey, const zti_typeinfo *type)
{
    struct subobject *found = nullptr;
    for (size_t i = 1; i < survey->group.subobjects.count; i++) {
        struct subobject *base = &survey->group.subobjects.items[i];
        if (base->type == type && !base->is_claimed && (!found || base->root < found->root))
            found = base;
    }
    return found;
}

static int64_t first_offset(struct survey *survey, const struct site *site)
{
    return read_word(survey, site->point - (BEFORE_POINT + 1ULL) * survey->group.width, site->point)
        .number;
}

/* Whether the run of vptrs at `place` comes back to `whole`, and so is still its VTT. */
static bool comes_back(struct survey *survey, const struct site *whole, uint64_t place)
{
    uint64_t point = 0;
    const struct site *site = nullptr;
    for (size_t i = 0; i < LONGEST_RUN && site != whole; i++)
        if (!(site = site_behind(survey, place + i * survey->decoder->layout.word, &point)))
            return false;
    return site == whole;
}

/* The entry at `place` leads to `part`. The group in hand is that of `whole`. */
static bool claim(struct survey *survey, const struct site *whole, struct site *part,
                  uint64_t place)
{
    if (part->complete || !part->type ||
        virtual_bases_of(survey, part->type) == BASES_NOT_VIRTUAL ||
        (part->vtable != NO_RECORD && !part->is_construction))
        return false;
    struct subobject *base = unclaimed_base(survey, part->type);
    if (!base && is_own(part->type) && !comes_back(survey, whole, place))
        return false;
    part->is_construction = true;
    part->has_vtt = false;
    part->complete = whole->type;
    part->is_virtual_in_complete = base && base->is_virtual;
    /* A base of another module's class is not listed. Both have an offset to one virtual base. */
    part->offset_in_complete = base ? base->offset
                                    : (int64_t)((uint64_t)first_offset(survey, whole) -
                                                (uint64_t)first_offset(survey, part));
    if (base)
        base->is_claimed = true;
    return true;
}

/* Gives the end of the VTT for `whole` that begins at `start`. */
static bool follow(struct survey *survey, struct site *whole, uint64_t start, uint64_t *end)
{
    const unsigned width = survey->decoder->layout.word;
    const uint64_t limit = *end;
    if (!load_group(survey, whole))
        return false;
    for (*end = start; limit - *end >= width; *end += width) {
        uint64_t point = 0;
        struct site *site = site_behind(survey, *end, &point);
        if (!charge_budget(survey->decoder, COST_OF_AN_ENTRY + survey->group.subobjects.count / 16))
            return false;
        const bool is_part =
            site && whole->type &&
            (site->complete == whole->type ||
             (site != whole && point == site->point && claim(survey, whole, site, *end)));
        if (site != whole && !is_part && !(site && !whole->type))
            break;
    }
    whole->has_vtt = true;
    return true;
}

static bool add_vtt(struct survey *survey, struct vtt vtt)
{
    return VEC_PUSH(&survey->vtts, vtt) || no_memory(survey->decoder->error);
}

static bool take_named(struct survey *survey, size_t number)
{
    struct decoder *decoder = survey->decoder;
    zti_vtable *vtt = &decoder->module->vtables.items[number].info;
    const uint64_t start = decoder->vtable_places.items[number];
    if (!image_holds(decoder->image, start, vtt->head.size))
        return runs_past_section(decoder, vtt->head.symbol);
    uint64_t point = 0;
    struct site *whole = site_behind(survey, start, &point);
    uint64_t end = vtt->head.size ? start + vtt->head.size : ceiling_over(survey, start + 1);
    vtt->typeinfo = whole ? whole->type : nullptr;
    if (whole && !follow(survey, whole, start, &end))
        return false;
    return add_vtt(survey,
                   (struct vtt){start, vtt->head.size ? start + vtt->head.size : end, number});
}

static size_t run_from(struct survey *survey, uint64_t start)
{
    const unsigned width = survey->decoder->layout.word;
    size_t count = 0;
    uint64_t point = 0;
    while (count < LONGEST_RUN && can_afford(survey, 1) &&
           site_behind(survey, start + count * width, &point))
        count++;
    return count;
}

static bool may_hold_vtt(struct section_extent section)
{
    return section.has_objects || section.has_small_objects;
}

/* Compilers also keep lone vptrs among their constants, so the longest run is taken. */
static uint64_t likeliest_start(struct survey *survey, const struct site *whole)
{
    const struct keyed *references = survey->references.items;
    uint64_t best = NO_PLACE;
    size_t longest = 0;
    for (size_t i = first_reference(survey, whole->point);
         i < survey->references.count && references[i].key == whole->point && can_afford(survey, 1);
         i++) {
        const uint64_t source = survey->sources.items[references[i].index];
        if (source == NO_PLACE || !may_hold_vtt(section_around(survey, source)) ||
            floor_under(survey, source + 1) > source)
            continue;
        const size_t run = run_from(survey, source);
        if (run > longest || (run == longest && source < best)) {
            longest = run;
            best = source;
        }
    }
    const bool has_vbases = virtual_bases_of(survey, whole->type) == BASES_VIRTUAL;
    return has_vbases || (longest > 1 && whole->point - whole->start >
                                             (uint64_t)BEFORE_POINT * survey->decoder->layout.word)
               ? best
               : NO_PLACE;
}

static bool find_unnamed(struct survey *survey, struct site *whole)
{
    const uint64_t start = whole->is_construction ? NO_PLACE : likeliest_start(survey, whole);
    if (start == NO_PLACE)
        return true;
    uint64_t end = ceiling_over(survey, start + 1);
    return follow(survey, whole, start, &end) &&
           add_vtt(survey, (struct vtt){start, end, NO_RECORD, whole});
}

/* What was taken for a VTT may since have proved to be part of an heir's. */
static bool keep_whole_vtts(struct survey *survey)
{
    size_t count = 0;
    for (size_t i = 0; i < survey->vtts.count; i++) {
        const struct vtt vtt = survey->vtts.items[i];
        if (vtt.whole && !vtt.whole->has_vtt)
            continue;
        survey->vtts.items[count++] = vtt;
        if (!add_landmark(survey, vtt.start, vtt.end - vtt.start))
            return false;
    }
    survey->vtts.count = count;
    return true;
}

bool find_vtts(struct survey *survey)
{
    const struct decoder *decoder = survey->decoder;
    bool ok = true;
    for (size_t i = 0; ok && i < decoder->vtable_places.count; i++) {
        const zti_vtable *vtable = &decoder->module->vtables.items[i].info;
        if (vtable->kind == ZTI_VTT && is_own(&vtable->head) &&
            decoder->vtable_places.items[i] != NO_PLACE)
            ok = take_named(survey, i);
    }
    /* Heirs go first, since the VTT of a base looks just like a part of theirs. */
    VEC(struct keyed) order = {};
    for (size_t i = 0; ok && i < survey->sites.count; i++) {
        const struct site *site = &survey->sites.items[i];
        if (site->type && !site->has_vtt &&
            virtual_bases_of(survey, site->type) != BASES_NOT_VIRTUAL)
            ok = VEC_PUSH(&order, ((struct keyed){(uint64_t)site->class_count << 32 | i, i})) ||
                 no_memory(decoder->error);
    }
    sort_keyed(order.items, order.count);
    for (size_t i = order.count; ok && i-- > 0;)
        ok = find_unnamed(survey, &survey->sites.items[order.items[i].index]);
    free(order.items);
    return ok && keep_whole_vtts(survey);
}

static bool read_entry(struct survey *survey, const struct vtable *vtt, uint64_t place,
                       zti_entry *entry)
{
    struct decoder *decoder = survey->decoder;
    const struct word word = read_pointer_word(survey, place);
    const struct site *site = word.place == NO_PLACE ? nullptr : site_of_point(survey, word.place);
    if (site) {
        entry->symbol = decoder->module->vtables.items[site->vtable].info.head.symbol;
        entry->value = (int64_t)(word.place - site->start);
    } else if (word.symbol != NOT_BOUND) {
        const struct pointer pointer = pointer_at(decoder->image, place);
        const struct span name = bound_name(decoder, &pointer);
        entry->symbol = arena_copy_n(decoder->arena, name.data, name.size);
        entry->value = pointer.number;
        if (!charge_budget(decoder, name.size))
            return false;
    }
    if (word.place != NO_PLACE) {
        entry->flags = ZTI_ENTRY_HAS_ADDRESS;
        entry->address = address_of_place(decoder->image, word.place);
    }
    return check_word(survey, vtt, &word, entry->offset);
}

bool read_vtts(struct survey *survey)
{
    const unsigned width = survey->decoder->layout.word;
    for (size_t i = 0; i < survey->vtts.count; i++) {
        const struct vtt *vtt = &survey->vtts.items[i];
        struct vtable *vtable = &survey->decoder->module->vtables.items[vtt->vtable];
        const size_t count = (size_t)((vtt->end - vtt->start) / width);
        vtable->info.head.size = vtt->end - vtt->start;
        zti_entry *entries = charge_budget(survey->decoder, (uint64_t)count * COST_OF_AN_ENTRY)
                                 ? new_entries(survey, vtable, count)
                                 : nullptr;
        for (size_t j = 0; entries && j < count; j++) {
            entries[j] = (zti_entry){(uint32_t)(j * width), ZTI_ROLE_VPTR};
            if (!read_entry(survey, vtable, vtt->start + j * width, &entries[j]))
                return false;
        }
        if (!entries)
            return false;
    }
    return true;
}

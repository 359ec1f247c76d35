#include "decode/vtable/sites.h"

#include "decode/vptr.h"
#include "decode/vtable/landmarks.h"
#include "decode/vtable/tables.h"
#include "decode/vtable/words.h"

static bool add_site(struct survey *survey, struct site site)
{
    return VEC_PUSH(&survey->sites, site) || no_memory(survey->decoder->error);
}

static bool add_named_sites(struct survey *survey)
{
    struct decoder *decoder = survey->decoder;
    for (size_t i = 0; i < decoder->vtable_places.count; i++) {
        const zti_vtable *vtable = &decoder->module->vtables.items[i].info;
        const uint64_t place = decoder->vtable_places.items[i];
        if (place == NO_PLACE || !is_own(&vtable->head) || vtable->kind == ZTI_VTT)
            continue;
        if (!image_holds(decoder->image, place, vtable->head.size))
            return runs_past_section(decoder, vtable->head.symbol);
        if (!add_site(survey, (struct site){place, place + vtable->head.size, .vtable = i,
                                            .flags = survey->is_relative ? ZTI_VTABLE_RELATIVE : 0,
                                            .is_construction = vtable->kind != ZTI_VTABLE,
                                            .is_measured = !vtable->head.size}))
            return false;
    }
    return true;
}

/* A first table has the type_info of a class after a zero, and outside every other object. */
static bool consider(struct survey *survey, uint64_t place, const zti_typeinfo *type)
{
    const unsigned width = survey->group.width;
    const uint64_t top = place - width;
    if (!type || floor_under(survey, place + 1) > top ||
        (is_own(type) && type->kind < ZTI_KIND_CLASS))
        return true;
    const struct section_extent section = section_around(survey, place);
    if (!section.has_objects || top < section.place)
        return true;
    const struct word word = read_word(survey, top, place + width);
    return !is_zero(&word) ||
           add_site(survey, (struct site){top, .point = place + width, .type = type,
                                          .vtable = NO_RECORD, .is_measured = true,
                                          .flags = survey->is_relative ? ZTI_VTABLE_RELATIVE : 0});
}

struct candidates {
    const struct decoder *decoder;
    VEC(struct keyed) found; /* the place of a pointer, and the record that it leads to */
};

static bool visit_pointer(void *context, uint64_t place, const struct pointer *pointer)
{
    struct candidates *candidates = context;
    const struct decoder *decoder = candidates->decoder;
    const zti_typeinfo *type = type_behind(decoder, pointer);
    return !type ||
           VEC_PUSH(&candidates->found,
                    ((struct keyed){place, (size_t)(type - decoder->module->records.items)})) ||
           no_memory(decoder->error);
}

static bool search_classic(struct survey *survey)
{
    const struct decoder *decoder = survey->decoder;
    struct candidates candidates = {decoder};
    struct pointer_search search = {NO_PLACE,      0,          decoder->marks, decoder->mark_count,
                                    visit_pointer, &candidates};
    for (size_t i = 0; i < decoder->places.count; i++) {
        const uint64_t place = decoder->places.items[i];
        search.low = place < search.low ? place : search.low;
        search.high = place != NO_PLACE && place >= search.high ? place + 1 : search.high;
    }
    bool ok = search_pointers(decoder->image, &search);
    const struct keyed *found = candidates.found.items;
    sort_keyed(candidates.found.items, candidates.found.count);
    for (size_t i = 0; ok && i < candidates.found.count; i++)
        ok = consider(survey, found[i].key, &decoder->module->records.items[found[i].index]);
    free(candidates.found.items);
    return ok;
}

/* A linker leaves no trace of a distance, so each word after a zero is tried. */
static bool search_relative(struct survey *survey, const struct region *region)
{
    static const char zero[RELATIVE_SLOT];
    const size_t first = (size_t)(-region->place % RELATIVE_SLOT) + RELATIVE_SLOT;
    const bool is_object = image_is_object(survey->decoder->image);
    if (!charge_budget(survey->decoder, region->bytes.size))
        return false;
    fetched(survey->decoder->image->partial, region->bytes);
    for (size_t at = first; at + RELATIVE_SLOT <= region->bytes.size; at += RELATIVE_SLOT) {
        const char *bytes = region->bytes.data + at;
        const uint64_t place = region->place + at;
        if (memcmp(bytes - RELATIVE_SLOT, zero, RELATIVE_SLOT) != 0 ||
            (!is_object && memcmp(bytes, zero, RELATIVE_SLOT) == 0))
            continue;
        if (!consider(survey, place, read_word(survey, place, place).type))
            return false;
    }
    return true;
}

static bool add_unnamed_sites(struct survey *survey)
{
    const struct image *image = survey->decoder->image;
    begin_group(survey, 0, survey->is_relative);
    if (!survey->is_relative)
        return search_classic(survey);
    for (size_t i = 0; i < image->regions.count; i++)
        if (!search_relative(survey, &image->regions.items[i]))
            return false;
    return true;
}

/* Where two start together, the one with a symbol comes first. */
static bool sort_sites(struct survey *survey)
{
    const size_t count = survey->sites.count;
    struct keyed *order = resize_array(nullptr, count + 1, sizeof *order);
    struct site *sorted = order ? resize_array(nullptr, count + 1, sizeof *sorted) : nullptr;
    for (size_t i = 0; sorted && i < count; i++) {
        const struct site *site = &survey->sites.items[i];
        order[i] = (struct keyed){site->start + (site->vtable == NO_RECORD), i};
    }
    if (sorted) {
        sort_keyed(order, count);
        for (size_t i = 0; i < count; i++)
            sorted[i] = survey->sites.items[order[i].index];
        free(survey->sites.items);
        survey->sites.items = sorted;
        survey->sites.capacity = count + 1;
    }
    free(order);
    return sorted || no_memory(survey->decoder->error);
}

/* Whether `site` is only the first table of one whose symbol has no size, or was found twice. */
static bool repeats(struct survey *survey, struct site *before, const struct site *site)
{
    if (site->vtable != NO_RECORD || !before->is_measured)
        return false;
    if (before->point || ceiling_over(survey, before->start + 1) <= site->start)
        return before->point == site->point;
    for (uint64_t place = before->start; place < site->start; place += survey->group.width) {
        const struct word word = read_word(survey, place, site->point);
        if (!may_be_offset(&word))
            return false;
    }
    before->point = site->point;
    return true;
}

bool find_sites(struct survey *survey)
{
    if (!add_named_sites(survey) || !add_unnamed_sites(survey) || !sort_sites(survey))
        return false;
    struct site *sites = survey->sites.items;
    size_t count = 0;
    for (size_t i = 0; i < survey->sites.count; i++)
        if (!count || !repeats(survey, &sites[count - 1], &sites[i]))
            sites[count++] = sites[i];
    survey->sites.count = count;
    for (size_t i = 0; i < count; i++)
        if (sites[i].vtable == NO_RECORD &&
            !add_landmark(survey, sites[i].start, sites[i].point - sites[i].start))
            return false;
    if (!sort_landmarks(survey))
        return false;
    for (size_t i = 0; i < count; i++)
        if (sites[i].is_measured)
            sites[i].end = ceiling_over(survey, sites[i].start + 1);
    return true;
}

#include "decode/vtable/vtables.h"

#include "decode/vptr.h"
#include "decode/vtable/entries.h"
#include "decode/vtable/group_start.h"
#include "decode/vtable/landmarks.h"
#include "decode/vtable/measure.h"
#include "decode/vtable/seams.h"
#include "decode/vtable/sites.h"
#include "decode/vtable/subobjects.h"
#include "decode/vtable/tables.h"
#include "decode/vtable/vtt.h"
#include "decode/vtable/words.h"

#include <inttypes.h>

/* A type_info points into a vtable too, and so shows how far in the address point is. */
static bool has_relative_vtables(const struct decoder *decoder)
{
    const record_vec *records = &decoder->module->records;
    for (size_t i = 0; i < records->count && decoder->layout.word > RELATIVE_SLOT; i++)
        if (records->items[i].vptr.symbol)
            return records->items[i].vptr.offset == RELATIVE_ADDRESS_POINT;
    return decoder->module->target.relative_vtables;
}

static bool open_survey(struct survey *survey)
{
    struct decoder *decoder = survey->decoder;
    const struct format *format = decoder->image->format;
    const size_t count = decoder->module->records.count;
    survey->is_relative = has_relative_vtables(decoder);
    survey->classes = calloc(count + 1, sizeof *survey->classes);
    survey->name_numbers = calloc(decoder->image->bound_count + 1, sizeof *survey->name_numbers);
    if (!survey->classes || !survey->name_numbers)
        return no_memory(decoder->error);
    for (size_t i = 0; i < count; i++)
        survey->classes[i] =
            (struct class_facts){BASES_UNSEEN, UNKNOWN_COUNT, {UNKNOWN_COUNT, UNKNOWN_COUNT}};
    return (!format->load_calls || format->load_calls(decoder->image, decoder->error)) &&
           take_landmarks(survey);
}

static void close_survey(struct survey *survey)
{
    aliases_free(&survey->aliases);
    free(survey->bound_names.items);
    free(survey->name_numbers);
    free(survey->classes);
    free(survey->doubts.items);
    free(survey->sites.items);
    free(survey->vtts.items);
    free(survey->landmarks.items);
    free(survey->references.items);
    free(survey->sources.items);
    free(survey->group.words.items);
    free(survey->group.tables.items);
    free(survey->group.subobjects.items);
}

/* Nothing says how the vtables of a module without RTTI are laid out, and a link may mix both. */
static bool load_in_either_layout(struct survey *survey, struct site *site)
{
    if (!load_group(survey, site))
        return false;
    if (has_pointers(&survey->group) || site->is_measured)
        return true;
    site->flags ^= ZTI_VTABLE_RELATIVE;
    if (!load_group(survey, site))
        return false;
    if (has_pointers(&survey->group))
        return true;
    site->flags ^= ZTI_VTABLE_RELATIVE;
    return load_group(survey, site);
}

static bool take_group(struct survey *survey, struct site *site)
{
    struct group *group = &survey->group;
    struct vtable *vtable = &survey->decoder->module->vtables.items[site->vtable];
    site->is_read = true;
    group->is_whole = !(site->flags & ZTI_VTABLE_OPEN_END);
    group->may_lack_nulls = !group->is_whole && site->has_zeros_after;
    if (!make_entries(survey, vtable))
        return false;
    site->point = group->tables.count ? place_of_word(group, group->tables.items[0].point) : 0;
    /* One without a symbol is named after its class, even if damage now hides its tables. */
    site->type = vtable->info.typeinfo =
        vtable->info.head.traits & ZTI_UNNAMED ? site->type : group->type;
    site->class_count = group->subobjects.count;
    vtable->info.flags |= site->flags;
    vtable->info.head.size = site->end - site->start;
    if (site->type && !site->is_construction && !(vtable->info.head.traits & ZTI_UNNAMED))
        facts_of(survey, site->type)->has_vtable = true;
    return true;
}

static bool read_site(struct survey *survey, struct site *site)
{
    return load_in_either_layout(survey, site) && take_group(survey, site);
}

static bool read_sized_sites(struct survey *survey)
{
    for (size_t i = 0; i < survey->sites.count; i++)
        if (!survey->sites.items[i].is_measured && !read_site(survey, &survey->sites.items[i]))
            return false;
    settle_doubts(survey);
    return true;
}

/* Sets `*number` to that of the new record. */
static bool add_unnamed(struct survey *survey, zti_vtable info, uint64_t place, size_t *number)
{
    struct decoder *decoder = survey->decoder;
    info.head.address = address_of_place(decoder->image, place);
    info.head.traits = ZTI_DEFINED | ZTI_UNNAMED;
    info.head.letter = decoder->image->format->letter_at(decoder->image, place);
    *number = decoder->module->vtables.count;
    return charge_budget(decoder, strlen(info.head.symbol)) &&
           (VEC_PUSH(&decoder->module->vtables, (struct vtable){info}) ||
            no_memory(decoder->error));
}

static const char *symbol_for(struct survey *survey, const char *prefix, const zti_typeinfo *type)
{
    const char *name = name_in(type->symbol);
    return arena_join(survey->decoder->arena, prefix, name, strlen(name));
}

static bool name_site(struct survey *survey, struct site *site)
{
    zti_vtable info = {.kind = site->is_construction ? ZTI_CONSTRUCTION_VTABLE : ZTI_VTABLE};
    info.complete = site->complete ? site->complete->symbol : nullptr;
    /* "z" reads as "...", for a class that no VTT is left to tell. */
    info.head.symbol = site->is_construction
                           ? arena_format(survey->decoder->arena, "_ZTC%s%" PRId64 "_%s",
                                          info.complete ? name_in(info.complete) : "z",
                                          site->offset_in_complete, name_in(site->type->symbol))
                           : symbol_for(survey, VTABLE_PREFIX, site->type);
    return add_unnamed(survey, info, site->start, &site->vtable);
}

/* Most are plain, and are best read while their words are in hand. */
static bool is_settled(struct survey *survey, const struct site *site)
{
    return site->vtable == NO_RECORD && site->end != site->start && !site->has_zeros_after &&
           virtual_bases_of(survey, site->type) == BASES_NOT_VIRTUAL;
}

static bool measure_sites(struct survey *survey)
{
    struct site *sites = survey->sites.items;
    for (size_t i = 0; i < survey->sites.count; i++) {
        if (sites[i].is_measured && !measure_site(survey, &sites[i]))
            return false;
        if (is_settled(survey, &sites[i]) &&
            !(name_site(survey, &sites[i]) && take_group(survey, &sites[i])))
            return false;
    }
    size_t count = 0;
    for (size_t i = 0; i < survey->sites.count; i++)
        if (sites[i].vtable != NO_RECORD || sites[i].end != sites[i].start)
            sites[count++] = sites[i];
    survey->sites.count = count;
    for (size_t i = 0; i < count; i++)
        if (sites[i].is_measured && !sites[i].is_read &&
            !add_landmark(survey, sites[i].start, sites[i].end - sites[i].start))
            return false;
    return sort_landmarks(survey);
}

/* A class has one vtable. Its construction vtables have the virtual bases further off. */
static void tell_rivals_apart(struct survey *survey)
{
    for (size_t i = 0; i < survey->sites.count; i++) {
        const struct site *site = &survey->sites.items[i];
        if (site->type && site->has_vtt)
            facts_of(survey, site->type)->has_vtable = true;
    }
    for (size_t i = 0; i < survey->sites.count; i++) {
        struct site *site = &survey->sites.items[i];
        if (site->vtable == NO_RECORD && !site->has_vtt && facts_of(survey, site->type)->has_vtable)
            site->is_construction = true;
    }
}

static bool read_measured_sites(struct survey *survey, bool of_construction)
{
    for (size_t i = 0; i < survey->sites.count; i++) {
        struct site *site = &survey->sites.items[i];
        if (site->is_read || site->is_construction != of_construction)
            continue;
        if (site->has_zeros_after && !take_null_functions(survey, site))
            return false;
        if (may_lack_vcall_offsets(survey, site))
            take_vcall_offsets(survey, site);
        if ((site->vtable == NO_RECORD && !name_site(survey, site)) || !read_site(survey, site))
            return false;
    }
    settle_doubts(survey);
    return true;
}

static bool name_vtts(struct survey *survey)
{
    for (size_t i = 0; i < survey->vtts.count; i++) {
        struct vtt *vtt = &survey->vtts.items[i];
        if (vtt->vtable == NO_RECORD &&
            !add_unnamed(survey,
                         (zti_vtable){{symbol_for(survey, "_ZTT", vtt->whole->type)},
                                      ZTI_VTT,
                                      .typeinfo = vtt->whole->type},
                         vtt->start, &vtt->vtable))
            return false;
    }
    return true;
}

/* What is surest is read first, since each group teaches something about the classes in it. */
static bool take_survey(struct survey *survey)
{
    if (!open_survey(survey) || !find_sites(survey) || !find_references(survey) ||
        !read_sized_sites(survey) || !measure_sites(survey) || !find_vtts(survey) ||
        !sort_landmarks(survey))
        return false;
    tell_rivals_apart(survey);
    if (!read_measured_sites(survey, false))
        return false;
    look_for_vcall_offsets(survey);
    return read_measured_sites(survey, true) && name_vtts(survey) && read_vtts(survey);
}

bool read_vtables(struct decoder *decoder)
{
    struct survey survey = {decoder};
    if (!module_list_vtables(decoder->module, decoder->error))
        return false;
    const bool ok = take_survey(&survey) && !survey.is_over_budget;
    close_survey(&survey);
    return ok;
}

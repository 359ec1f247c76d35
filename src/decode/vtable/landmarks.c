#include "decode/vtable/landmarks.h"

#include "decode/vtable/code_references.h"
#include "decode/vtable/words.h"

bool add_landmark(struct survey *survey, uint64_t start, uint64_t size)
{
    const struct keyed landmark = {start, size < UINT32_MAX ? (size_t)size : UINT32_MAX};
    return VEC_PUSH(&survey->landmarks, landmark) || no_memory(survey->decoder->error);
}

/* Those that are new go past the end, and are merged in from the back. */
bool sort_landmarks(struct survey *survey)
{
    const size_t count = survey->landmarks.count;
    size_t old = survey->sorted_landmarks;
    size_t added = count - old;
    if (!added)
        return true;
    if (old && !VEC_RESERVE(&survey->landmarks, count + added))
        return no_memory(survey->decoder->error);
    struct keyed *items = survey->landmarks.items;
    sort_keyed(items + old, added);
    const struct keyed *new =
        old ? memcpy(items + count, items + old, added * sizeof *items) : nullptr;
    for (size_t at = count; new && added;)
        items[--at] = old && items[old - 1].key > new[added - 1].key ? items[--old] : new[--added];
    survey->sorted_landmarks = count;
    /* Each reaches as far as any that it lies in, so that one look finds the floor. */
    for (size_t i = 1; i < survey->landmarks.count; i++) {
        const uint64_t step = items[i].key - items[i - 1].key;
        if (items[i - 1].index > step && items[i - 1].index - step > items[i].index)
            items[i].index = items[i - 1].index - (size_t)step;
    }
    return true;
}

static bool take_function(struct survey *survey, const struct symbol *symbol, uint64_t place)
{
    return add_alias(&survey->aliases, code_place(survey->decoder->image, place), symbol) ||
           no_memory(survey->decoder->error);
}

static bool take_symbol(void *context, const struct symbol *symbol)
{
    struct survey *survey = context;
    const struct image *image = survey->decoder->image;
    /* A program that takes the address of an import gives the symbol that of its own stub. */
    if (!(symbol->traits & ZTI_DEFINED))
        return !symbol->address || image->kind != ZTI_MODULE_PROGRAM ||
               take_function(survey, symbol, symbol->address);
    if (symbol->place == NO_PLACE)
        return true;
    const struct section_extent section = section_around(survey, symbol->place);
    /* Where objects have sizes, a symbol with none is a linker's mark, and may lie anywhere. */
    const bool is_object = symbol->size || !image->format->has_symbol_sizes;
    return (!section.has_functions || take_function(survey, symbol, symbol->place)) &&
           (!section.has_objects || !is_object ||
            add_landmark(survey, symbol->place, symbol->size));
}

static bool take_type_info(struct survey *survey, const zti_typeinfo *type, uint64_t place)
{
    const struct decoder *decoder = survey->decoder;
    const bool has_symbol = !(type->traits & ZTI_UNNAMED) && !decoder->image->has_symtab &&
                            decoder->image->format->has_symbol_sizes;
    if (!has_symbol && !add_landmark(survey, place, type->size))
        return false;
    /* Vtables that need no relocation lie among the strings. */
    if (!type->name || (!survey->is_relative && decoder->image->kind != ZTI_MODULE_PROGRAM))
        return true;
    const struct pointer name = pointer_at(decoder->image, place + decoder->layout.name);
    return !name.has_place || add_landmark(survey, name.place, strlen(type->name) + 1);
}

bool take_landmarks(struct survey *survey)
{
    struct decoder *decoder = survey->decoder;
    const record_vec *records = &decoder->module->records;
    if (!reserve_aliases(&survey->aliases, decoder->image->dynamic_count))
        return no_memory(decoder->error);
    bool ok = image_walk_symbols(decoder->image,
                                 &(struct symbol_walk){nullptr, take_symbol, survey, .skims = true},
                                 decoder->error);
    for (size_t i = 0; ok && i < records->count; i++)
        ok = decoder->places.items[i] == NO_PLACE ||
             take_type_info(survey, &records->items[i], decoder->places.items[i]);
    /* A full symbol table need not repeat the dynamic one. */
    for (size_t i = 0; ok && decoder->image->has_symtab && i < decoder->vtable_places.count; i++)
        ok = decoder->vtable_places.items[i] == NO_PLACE ||
             add_landmark(survey, decoder->vtable_places.items[i],
                          decoder->module->vtable_symbols.items[i].size);
    return ok && sort_landmarks(survey) &&
           (index_aliases(&survey->aliases) || no_memory(decoder->error));
}

/* The first that starts from `place` on. Questions tend to come in order of place. */
static size_t next_landmark(struct survey *survey, uint64_t place)
{
    enum { NEARBY = 16 };
    const struct keyed *items = survey->landmarks.items;
    const size_t count = survey->sorted_landmarks;
    const size_t last = survey->last_landmark;
    const bool is_near = last && last + NEARBY < count && items[last - 1].key < place &&
                         items[last + NEARBY].key >= place;
    return survey->last_landmark = is_near ? last + first_from(items + last, NEARBY, place)
                                           : first_from(items, count, place);
}

uint64_t floor_under(struct survey *survey, uint64_t place)
{
    const struct keyed *items = survey->landmarks.items;
    const size_t next = next_landmark(survey, place);
    const uint64_t end = next ? items[next - 1].key + items[next - 1].index : 0;
    const uint64_t section = section_around(survey, place).place;
    return end > section ? end : section;
}

uint64_t ceiling_over(struct survey *survey, uint64_t place)
{
    const size_t next = next_landmark(survey, place);
    const uint64_t start =
        next < survey->sorted_landmarks ? survey->landmarks.items[next].key : NO_PLACE;
    const struct section_extent section = section_around(survey, place - 1);
    const uint64_t end = section.size ? section.place + section.size : place;
    return start < end ? start : end;
}

struct site *site_of_point(const struct survey *survey, uint64_t place)
{
    size_t low = 0;
    for (size_t high = survey->sites.count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (survey->sites.items[middle].start < place)
            low = middle + 1;
        else
            high = middle;
    }
    /* A table with no functions has its address point at its end. */
    return low && place <= survey->sites.items[low - 1].end ? &survey->sites.items[low - 1]
                                                            : nullptr;
}

static bool add_reference(struct survey *survey, uint64_t source, uint64_t target)
{
    return (VEC_PUSH(&survey->references, ((struct keyed){target, survey->sources.count})) &&
            VEC_PUSH(&survey->sources, source)) ||
           no_memory(survey->decoder->error);
}

static bool take_pointer(void *context, uint64_t place, const struct pointer *pointer)
{
    struct survey *survey = context;
    const struct site *site =
        pointer->interposable && !type_behind(survey->decoder, pointer)
            ? site_of_point(survey, pointer->place - (uint64_t)pointer->number + 1)
            : nullptr;
    if (site && site->vtable != NO_RECORD)
        survey->decoder->module->vtables.items[site->vtable].info.head.traits |= ZTI_INTERPOSABLE;
    return add_reference(survey, place, pointer->place);
}

static bool take_code_reference(void *context, uint64_t target)
{
    return add_reference(context, NO_PLACE, target);
}

bool find_references(struct survey *survey)
{
    const struct image *image = survey->decoder->image;
    struct pointer_search pointers = {NO_PLACE, 0, nullptr, 0, take_pointer, survey};
    struct code_search code = {NO_PLACE, 0, take_code_reference, survey};
    for (size_t i = 0; i < survey->sites.count; i++) {
        const struct site *site = &survey->sites.items[i];
        pointers.low = i ? pointers.low : site->start;
        pointers.high = site->end >= pointers.high ? site->end + 1 : pointers.high;
        if (site->is_measured) {
            code.low = code.high ? code.low : site->start;
            code.high = site->end;
        }
    }
    const bool reads_code = code.high && can_search_code(image);
    survey->has_code_references = reads_code || image->relocates_code;
    if ((survey->sites.count && !search_pointers(image, &pointers)) ||
        (reads_code && !search_code(image, &code)))
        return false;
    sort_keyed(survey->references.items, survey->references.count);
    return true;
}

bool is_pointed_at(const struct survey *survey, uint64_t place)
{
    const struct keyed *items = survey->references.items;
    for (size_t i = first_reference(survey, place);
         i < survey->references.count && items[i].key == place; i++)
        if (survey->sources.items[items[i].index] != NO_PLACE)
            return true;
    return false;
}

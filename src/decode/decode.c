#include "base/pages.h"
#include "decode/decoder.h"

enum { BUDGET_PER_BYTE = 32, LEAST_BUDGET = 1 << 20 };
enum { LARGE_FILE = 16 << 20, HUGE_PAGE = 2 << 20 };
enum { OBJECTS_PER_RELEASE = 1536, RECORDS_PER_CLAIM = 512 };

bool charge_budget(struct decoder *decoder, uint64_t bytes)
{
    if (bytes > decoder->budget)
        return bad_input(decoder->error,
                         "damaged ELF file: its type_info names and bases overlap, "
                         "to more than %d times its size",
                         BUDGET_PER_BYTE);
    decoder->budget -= bytes;
    return true;
}

static size_t probe_places(const struct decoder *decoder, uint64_t place, struct probe *probe)
{
    *probe = index_probe(hash_number(place));
    for (uint32_t i = 0; index_next(&decoder->by_place, probe, &i);)
        if (decoder->places.items[i] == place)
            return i;
    return NO_RECORD;
}

size_t record_at(const struct decoder *decoder, uint64_t place)
{
    struct probe probe;
    return probe_places(decoder, place, &probe);
}

bool index_places(struct decoder *decoder)
{
    const record_vec *records = &decoder->module->records;
    if (!index_reserve(&decoder->by_place, records->count))
        return no_memory(decoder->error);
    for (; decoder->indexed < records->count; decoder->indexed++) {
        struct probe probe;
        if ((records->items[decoder->indexed].traits & ZTI_DEFINED) &&
            probe_places(decoder, decoder->places.items[decoder->indexed], &probe) == NO_RECORD)
            index_put(&decoder->by_place, probe, decoder->indexed);
    }
    return true;
}

bool add_record(struct decoder *decoder, const zti_typeinfo *record, uint64_t place)
{
    record_vec *records = &decoder->module->records;
    if (records->count && records->count % RECORDS_PER_CLAIM == 0 &&
        records->capacity - records->count >= RECORDS_PER_CLAIM)
        claim_pages(records->items + records->count, RECORDS_PER_CLAIM * sizeof *record);
    return (VEC_PUSH(records, *record) && VEC_PUSH(&decoder->places, place)) ||
           no_memory(decoder->error);
}

static void release_range(const struct decoder *decoder, size_t start, size_t end)
{
    if ((decoder->flags & READ_FROM_MAPPING) && decoder->image->bytes.size >= LARGE_FILE)
        release_pages(span_from(span_upto(decoder->image->bytes, end), start));
}

void release(struct decoder *decoder)
{
    decoder->touched = 0;
    decoder->name_page = 0;
    release_range(decoder, 0, SIZE_MAX);
}

void release_behind(struct decoder *decoder, struct span name)
{
    const size_t offset = (uintptr_t)name.data - (uintptr_t)decoder->image->bytes.data;
    const size_t page = offset - offset % HUGE_PAGE;
    if (offset >= decoder->image->bytes.size || page <= decoder->name_page)
        return;
    if (decoder->name_page)
        release_range(decoder, decoder->name_page, page);
    decoder->name_page = page;
}

void pace(struct decoder *decoder)
{
    if (++decoder->touched == OBJECTS_PER_RELEASE)
        release(decoder);
}

static bool holds_any(const struct module *module)
{
    for (size_t i = 0; i < module->records.count; i++)
        if (module->records.items[i].traits & ZTI_DEFINED)
            return true;
    return false;
}

static void mark_copies(struct decoder *decoder)
{
    record_vec *records = &decoder->module->records;
    for (size_t i = 0; decoder->image->kind == ZTI_MODULE_PROGRAM && i < records->count; i++)
        if ((records->items[i].traits & ZTI_DEFINED) &&
            pointer_at(decoder->image, decoder->places.items[i]).kind == POINTER_COPY)
            records->items[i].traits = (records->items[i].traits | ZTI_COPIED) &
                                       (uint32_t)~(ZTI_EXPORTED | ZTI_OLD_VERSION);
}

static bool needs_only_symbols(const struct decoder *decoder)
{
    const struct module *module = decoder->module;
    if (decoder->vtable_count || decoder->image->kind == ZTI_MODULE_PROGRAM)
        return false;
    if (decoder->flags & READ_FUNDAMENTAL)
        return !holds_any(module);
    if (decoder->flags & READ_LINKAGE)
        return module->imported_vtable || image_is_object(decoder->image);
    return image_is_object(decoder->image) && !module->imported_vtable && !holds_any(module);
}

static bool read_all_contents(struct decoder *decoder)
{
    const record_vec *records = &decoder->module->records;
    VEC(struct keyed) wanted = {0};
    bool ok = index_places(decoder);
    for (size_t i = 0; ok && i < records->count; i++)
        if (is_own(&records->items[i]))
            ok = VEC_PUSH(&wanted, ((struct keyed){decoder->places.items[i], i})) ||
                 no_memory(decoder->error);
    release(decoder);
    sort_keyed(wanted.items, wanted.count);
    for (size_t i = 0; ok && i < wanted.count; i++) {
        pace(decoder);
        ok = read_contents(decoder, wanted.items[i].index);
    }
    free(wanted.items);
    return ok;
}

static bool run(struct decoder *decoder)
{
    if (!take_symbols(decoder))
        return false;
    release(decoder);
    if (needs_only_symbols(decoder))
        return true;
    if (!pointers_prepare(decoder->image, decoder->error))
        return false;
    mark_copies(decoder);
    inspect_vtables(decoder);
    /* Even a reader of names must know of a runtime that stripping has left without any. */
    if ((decoder->flags & READ_FUNDAMENTAL) && decoder->image->kind == ZTI_MODULE_PROGRAM &&
        !decoder->module->has_symtab)
        find_unnamed_vtables(decoder);
    return ((decoder->flags & READ_FUNDAMENTAL) || discover(decoder)) &&
           ((decoder->flags & (ZTI_READ_SHALLOW | READ_LINKAGE)) || read_all_contents(decoder));
}

bool decode(struct module *module, struct arena *arena, struct image *image, unsigned flags,
            zti_error *error)
{
    struct decoder decoder = {
        .module = module,
        .arena = arena,
        .image = image,
        .flags = flags,
        .error = error,
        .layout = layout_of(image->architecture),
        .budget = LEAST_BUDGET + (uint64_t)BUDGET_PER_BYTE * image->bytes.size,
    };
    const bool ok = run(&decoder);
    free(decoder.places.items);
    free(decoder.by_place.slots);
    free(decoder.marks);
    return ok;
}

#include "decode/decoder.h"

enum { BUDGET_PER_BYTE = 32, LEAST_BUDGET = 1 << 20 };

bool runs_past_section(struct decoder *decoder, const char *symbol)
{
    return damaged_image(decoder, "%.200s runs past its section", symbol);
}

bool unknown_relocation(struct decoder *decoder, const char *symbol, int64_t type, uint64_t offset)
{
    return bad_input(decoder->error,
                     "%.200s has an unknown relocation (type %lld at offset %llu), so zti cannot "
                     "tell what it points to; judge the linked file, or the output of nm",
                     symbol, (long long)type, (unsigned long long)offset);
}

uint64_t budget_for(const struct image *image)
{
    return LEAST_BUDGET + (uint64_t)BUDGET_PER_BYTE * image->bytes.size;
}

bool charge_budget(struct decoder *decoder, uint64_t bytes)
{
    if (bytes > decoder->budget)
        return damaged_image(decoder,
                             "its names, bases or vtables overlap, to more than %d times its size",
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

zti_typeinfo *type_behind(const struct decoder *decoder, const struct pointer *pointer)
{
    const uint32_t mark =
        pointer->kind == POINTER_SYMBOL && !pointer->number ? decoder->marks[pointer->symbol] : 0;
    const size_t index = mark && mark < VTABLE_MARK ? mark - 1
                         : pointer->has_place       ? record_at(decoder, pointer->place)
                                                    : NO_RECORD;
    return index == NO_RECORD ? nullptr : &decoder->module->records.items[index];
}

bool index_places(struct decoder *decoder)
{
    const record_vec *records = &decoder->module->records;
    if (!index_reserve(&decoder->by_place, records->count))
        return no_memory(decoder->error);
    for (; decoder->indexed < records->count; decoder->indexed++) {
        struct probe probe;
        if (decoder->places.items[decoder->indexed] != NO_PLACE &&
            probe_places(decoder, decoder->places.items[decoder->indexed], &probe) == NO_RECORD)
            index_put(&decoder->by_place, probe, decoder->indexed);
    }
    return true;
}

bool add_record(struct decoder *decoder, const zti_typeinfo *record, uint64_t place)
{
    return (VEC_PUSH(&decoder->module->records, *record) && VEC_PUSH(&decoder->places, place)) ||
           no_memory(decoder->error);
}

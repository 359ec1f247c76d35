#include "decode/discover.h"

#include "base/sort.h"
#include "base/str.h"
#include "decode/type_name.h"
#include "decode/vptr.h"

static bool looks_mangled(struct span name)
{
    for (size_t i = 0; i < name.size; i++)
        if (!is_identifier_char(name.data[i]) && !strchr("$.", name.data[i]) &&
            ((unsigned char)name.data[i] < 0x80 || i == 0))
            return false;
    return true;
}

static bool add_unnamed(struct decoder *decoder, uint64_t place, zti_kind kind)
{
    const struct image *image = decoder->image;
    const struct span name = name_of_object(decoder, place);
    if (!charge_budget(decoder, name.size))
        return false;
    /* The runtime's own code also keeps the vtables' addresses among its constants. */
    if (!name.size || (decoder->module->holds_runtime && !looks_mangled(name)))
        return true;
    uint64_t base_count = 0;
    if (kind == ZTI_KIND_VMI_CLASS)
        image_uint(image, place + decoder->layout.base_count, decoder->layout.int_size,
                   &base_count);
    const zti_typeinfo record = {
        .symbol = arena_join(decoder->arena, INFO_PREFIX, name.data, name.size),
        .address = address_of_place(image, place),
        .size = layout_size(&decoder->layout, kind, (uint32_t)base_count),
        .traits = ZTI_DEFINED | ZTI_UNNAMED,
        .letter = image->format->letter_at(image, place),
        .kind = kind,
    };
    return arena_ok(decoder->arena, decoder->error) && add_record(decoder, &record, place);
}

struct discovery {
    struct decoder *decoder;
    VEC(struct keyed) candidates; /* a place and a kind */
};

static bool visit(void *context, uint64_t place, const struct pointer *pointer)
{
    struct discovery *discovery = context;
    struct decoder *decoder = discovery->decoder;
    const uint32_t mark = pointer->kind == POINTER_SYMBOL ? decoder->marks[pointer->symbol] : 0;
    if (mark && mark < VTABLE_MARK) {
        if (pointer->interposable)
            decoder->module->records.items[mark - 1].traits |= ZTI_INTERPOSABLE;
        return true;
    }
    if ((!mark && !runtime_vtable_at(decoder, pointer->place)) ||
        record_at(decoder, place) != NO_RECORD)
        return true;
    zti_ref vptr;
    if (!resolve_vptr(decoder, pointer, &vptr))
        return false;
    const zti_kind kind = vptr.symbol ? kind_of_vtable(vptr.symbol) : ZTI_KIND_UNKNOWN;
    const bool at_address_point =
        vptr.offset == 2 * (int64_t)decoder->layout.word || vptr.offset == RELATIVE_ADDRESS_POINT;
    return kind == ZTI_KIND_UNKNOWN || !at_address_point ||
           VEC_PUSH(&discovery->candidates, ((struct keyed){place, kind})) ||
           no_memory(decoder->error);
}

bool discover(struct decoder *decoder)
{
    find_unnamed_runtime_vtables(decoder);
    struct discovery discovery = {decoder};
    struct pointer_search search = {UINT64_MAX,          0,     decoder->marks,
                                    decoder->mark_count, visit, &discovery};
    for (size_t i = 0; i < decoder->runtime_vtable_count; i++) {
        const struct runtime_vtable *vtable = &decoder->runtime_vtables[i];
        search.low = vtable->place < search.low ? vtable->place : search.low;
        if (vtable->place + vtable->size > search.high)
            search.high = vtable->place + vtable->size;
    }
    bool ok = index_places(decoder) && search_pointers(decoder->image, &search);
    struct keyed *candidates = discovery.candidates.items;
    sort_keyed(candidates, discovery.candidates.count);
    for (size_t i = 0; ok && i < discovery.candidates.count; i++) {
        ok = (i && candidates[i].key == candidates[i - 1].key) ||
             add_unnamed(decoder, candidates[i].key, (zti_kind)candidates[i].index);
    }
    free(candidates);
    return ok;
}

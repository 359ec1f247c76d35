/* Finding the type_info objects that no symbol names: each begins with a vptr that gives it away.
 */
#include "base/str.h"
#include "elf/symbols.h"
#include "input/decoder.h"

static bool looks_mangled(struct span name)
{
    for (size_t i = 0; i < name.size; i++)
        if (!is_identifier_char(name.data[i]) && !strchr("$.", name.data[i]) &&
            ((unsigned char)name.data[i] < 0x80 || i == 0))
            return false;
    return true;
}

static bool add_unnamed(struct decoder *decoder, uint64_t place, const struct pointer *vptr)
{
    const struct image *image = decoder->image;
    zti_ref ref;
    if (!resolve_vptr(decoder, vptr, &ref))
        return false;
    const zti_kind kind = ref.symbol ? kind_of_vtable(ref.symbol) : ZTI_KIND_UNKNOWN;
    const bool at_address_point =
        ref.offset == 2 * (int64_t)decoder->layout.name || ref.offset == 8;
    if (kind == ZTI_KIND_UNKNOWN || !at_address_point)
        return true;
    const struct span name = name_of_object(decoder, place);
    if (!spend(decoder, name.size))
        return false;
    /* Beside the vtables, the runtime's own code also keeps their addresses, among its constants.
     */
    if (!name.size || (decoder->module->holds_runtime && !looks_mangled(name)))
        return true;
    const zti_typeinfo record = {
        .symbol = arena_join(decoder->arena, INFO_PREFIX, name.data, name.size),
        .address = image_is_object(image) ? place & UINT32_MAX : place,
        .size = layout_size(&decoder->layout, kind, 0),
        .traits = ZTI_DEFINED | ZTI_UNNAMED,
        .letter = place_letter(image, place),
        .kind = kind,
    };
    return arena_ok(decoder->arena, decoder->error) && add_record(decoder, &record, place);
}

static bool visit(void *context, uint64_t place, const struct pointer *pointer)
{
    struct decoder *decoder = context;
    const uint32_t mark = pointer->kind == POINTER_SYMBOL ? decoder->marks[pointer->symbol] : 0;
    if (mark && mark != VTABLE_MARK) {
        const struct image *image = decoder->image;
        if (!image_is_object(image) && !image->symbolic &&
            symbol_at(image, &image->dynsym, pointer->symbol).visibility == STV_DEFAULT)
            decoder->module->records.items[mark - 1].traits |= ZTI_INTERPOSABLE;
        return true;
    }
    return (!mark && !vtable_at(decoder, pointer->place)) ||
           record_at(decoder, place) != NO_RECORD || add_unnamed(decoder, place, pointer);
}

bool discover(struct decoder *decoder)
{
    struct module *module = decoder->module;
    /* A module that imports a vtable has no runtime inside. Any other may, with symbols or not. */
    if (!image_is_object(decoder->image) && !module->imported_vtable &&
        find_unnamed_vtables(decoder))
        module->holds_runtime = true;
    struct pointer_search search = {UINT64_MAX, 0, decoder->marks, visit, decoder};
    for (size_t i = 0; i < decoder->vtable_count; i++) {
        const struct vtable *vtable = &decoder->vtables[i];
        search.low = vtable->place < search.low ? vtable->place : search.low;
        if (vtable->place + vtable->size > search.high)
            search.high = vtable->place + vtable->size;
    }
    return pointers_search(decoder->image, &search);
}

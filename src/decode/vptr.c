#include "decode/vptr.h"

#include "base/str.h"
#include "decode/type_name.h"

enum { MOST_CLASSES = 32 };

const struct runtime_vtable *runtime_vtable_at(const struct decoder *decoder, uint64_t place)
{
    for (size_t i = 0; i < decoder->runtime_vtable_count; i++)
        if (place - decoder->runtime_vtables[i].place < decoder->runtime_vtables[i].size)
            return &decoder->runtime_vtables[i];
    return nullptr;
}

void add_runtime_vtable(struct decoder *decoder, struct runtime_vtable vtable)
{
    /* Some formats, and hand-written assembly, give no size. */
    if (!vtable.size)
        vtable.size = 3 * (uint64_t)decoder->layout.word;
    if (decoder->runtime_vtable_count < MOST_RUNTIME_VTABLES &&
        !runtime_vtable_at(decoder, vtable.place))
        decoder->runtime_vtables[decoder->runtime_vtable_count++] = vtable;
}

/*
 * A classic vtable starts with a null word, then a pointer or null. A relative one cannot. A null
 * may be only a stub's, and then what the target usually has stands.
 */
static void measure_layout(const struct decoder *decoder, uint64_t place)
{
    const struct image *image = decoder->image;
    const struct pointer rtti = pointer_at(image, place + decoder->layout.name);
    if (decoder->layout.name > RELATIVE_SLOT && rtti.kind != POINTER_OUTSIDE &&
        !pointer_is_null(rtti))
        decoder->module->target.relative_vtables =
            rtti.kind != POINTER_SYMBOL && !(rtti.has_place && image_region(image, rtti.place));
}

void inspect_runtime_vtables(struct decoder *decoder)
{
    struct module *module = decoder->module;
    for (size_t i = 0; i < decoder->runtime_vtable_count; i++) {
        const struct runtime_vtable *vtable = &decoder->runtime_vtables[i];
        if (pointer_at(decoder->image, vtable->place).kind == POINTER_COPY) {
            module->imported_vtable = vtable->symbol;
        } else if (kind_of_vtable(vtable->symbol) != ZTI_KIND_UNKNOWN) {
            module->holds_runtime = true;
            measure_layout(decoder, vtable->place);
        }
    }
    module->exports_runtime &= module->holds_runtime;
}

static struct span classic_class_name(const struct decoder *decoder, uint64_t address_point)
{
    const struct pointer rtti = pointer_at(decoder->image, address_point - decoder->layout.name);
    const struct span symbol = bound_name(decoder, &rtti);
    if (span_starts(symbol, INFO_PREFIX))
        return span_from(symbol, PREFIX_LENGTH);
    return rtti.has_place ? name_of_object(decoder, rtti.place) : span_of("");
}

/* The slot holds the distance to a pointer, which is where a classic slot would have been. */
static struct span relative_class_name(const struct decoder *decoder, uint64_t address_point)
{
    uint64_t distance = 0;
    if (!image_uint(decoder->image, address_point - RELATIVE_SLOT, RELATIVE_SLOT, &distance) ||
        !distance)
        return span_of("");
    const uint64_t proxy = address_point + (uint64_t)sign_extend(distance, RELATIVE_SLOT);
    return classic_class_name(decoder, proxy + decoder->layout.name);
}

static bool is_vtable_without_rtti(const struct decoder *decoder, uint64_t address_point)
{
    const unsigned word = decoder->layout.word;
    const struct pointer function = pointer_at(decoder->image, address_point);
    return pointer_is_null(pointer_at(decoder->image, address_point - word - word)) &&
           pointer_is_null(pointer_at(decoder->image, address_point - word)) &&
           (function.kind == POINTER_ADDRESS || function.kind == POINTER_SYMBOL);
}

static bool resolve_by_rtti(struct decoder *decoder, uint64_t address_point, zti_ref *ref)
{
    unsigned offset = 2 * decoder->layout.word;
    struct span name = classic_class_name(decoder, address_point);
    if (!name.size &&
        span_starts(name = relative_class_name(decoder, address_point), ABI_NAMESPACE)) {
        decoder->module->target.relative_vtables = true;
        offset = RELATIVE_ADDRESS_POINT;
    }
    if (name.size) {
        decoder->module->holds_runtime |= span_starts(name, ABI_NAMESPACE);
        *ref = (zti_ref){arena_join(decoder->arena, VTABLE_PREFIX, name.data, name.size), offset};
        return charge_budget(decoder, name.size);
    }
    *ref = (zti_ref){nullptr, (int64_t)address_point};
    return decoder->options.depth != DEPTH_FUNDAMENTAL ||
           !is_vtable_without_rtti(decoder, address_point) ||
           bad_input(decoder->error, "its vtables have neither symbols nor RTTI, so nothing tells "
                                     "which is which; use the file as it was before stripping");
}

bool resolve_vptr(struct decoder *decoder, const struct pointer *vptr, zti_ref *ref)
{
    const bool by_symbol = vptr->kind == POINTER_SYMBOL;
    const uint32_t mark = by_symbol ? decoder->marks[vptr->symbol] : 0;
    if (mark > VTABLE_MARK) {
        *ref = (zti_ref){kind_vtable((zti_kind)(mark - VTABLE_MARK)), vptr->number};
        return true;
    }
    /* The place comes before the name, which may be that of a local alias. */
    const struct runtime_vtable *vtable =
        vptr->has_place ? runtime_vtable_at(decoder, vptr->place) : nullptr;
    const struct span name = vtable ? span_of("") : bound_name(decoder, vptr);
    if (span_starts(name, VTABLE_PREFIX) || (name.size && !vptr->has_place)) {
        *ref = (zti_ref){arena_copy_n(decoder->arena, name.data, name.size), vptr->number};
        return charge_budget(decoder, name.size);
    }
    if (vtable)
        *ref = (zti_ref){vtable->symbol, (int64_t)(vptr->place - vtable->place)};
    else if (vptr->has_place)
        return resolve_by_rtti(decoder, vptr->place, ref);
    else
        *ref = (zti_ref){nullptr, vptr->number};
    return true;
}

/* The search for a runtime with no symbols: from names, to their type_info, to the vtables. */
struct hunt {
    struct decoder *decoder;
    struct {
        uint64_t place;
        const char *vtable;
    } classes[MOST_CLASSES];
    size_t count;
    uint64_t low, high;
};

static bool visit_name(void *context, uint64_t place, const struct pointer *pointer)
{
    struct hunt *hunt = context;
    const struct image *image = hunt->decoder->image;
    /* Where the constants are apart from the code, its pages need not be touched. */
    if (image->constants.size && pointer->place - image->code.place < image->code.size)
        return true;
    const struct span bytes = image_bytes(image, pointer->place, LONGEST_VTABLE_NAME);
    if (hunt->count == MOST_CLASSES ||
        !(span_starts(bytes, ABI_NAMESPACE) || span_starts(bytes, IOS_FAILURE_CLASS)))
        return true;
    char symbol[LONGEST_VTABLE_NAME] = VTABLE_PREFIX;
    const struct span name = {bytes.data, strnlen(bytes.data, bytes.size)};
    if (!copy_text(symbol + PREFIX_LENGTH, sizeof symbol - PREFIX_LENGTH, name) ||
        kind_of_vtable(symbol) == ZTI_KIND_UNKNOWN)
        return true;
    const uint64_t object = place - hunt->decoder->layout.name;
    hunt->classes[hunt->count].place = object;
    hunt->classes[hunt->count++].vtable = arena_copy(hunt->decoder->arena, symbol);
    hunt->low = object < hunt->low ? object : hunt->low;
    hunt->high = object >= hunt->high ? object + 1 : hunt->high;
    return true;
}

static bool visit_rtti_slot(void *context, uint64_t place, const struct pointer *pointer)
{
    const struct hunt *hunt = context;
    const struct image *image = hunt->decoder->image;
    const unsigned word = hunt->decoder->layout.word;
    for (size_t i = 0; i < hunt->count; i++)
        if (hunt->classes[i].place == pointer->place &&
            pointer_is_null(pointer_at(image, place - word)) &&
            !pointer_is_null(pointer_at(image, place + word)))
            add_runtime_vtable(hunt->decoder,
                               (struct runtime_vtable){hunt->classes[i].vtable, place - word, 0});
    return true;
}

/* A relative vtable has a zero, and then the distance to a pointer to its class's type_info. */
static void find_relative_vtables(const struct hunt *hunt, const struct region *region)
{
    struct decoder *decoder = hunt->decoder;
    const bool big_endian = decoder->image->target.row->big_endian;
    fetched(decoder->image->partial, region->bytes);
    for (size_t at = (size_t)(-region->place % RELATIVE_SLOT);
         at + RELATIVE_ADDRESS_POINT <= region->bytes.size; at += RELATIVE_SLOT) {
        const char *bytes = region->bytes.data + at;
        const uint64_t distance = load_uint(bytes + RELATIVE_SLOT, RELATIVE_SLOT, big_endian);
        const uint64_t proxy = region->place + at + RELATIVE_ADDRESS_POINT +
                               (uint64_t)sign_extend(distance, RELATIVE_SLOT);
        if (load_uint(bytes, RELATIVE_SLOT, big_endian) || !distance ||
            proxy % decoder->layout.word)
            continue;
        const struct pointer rtti = pointer_at(decoder->image, proxy);
        for (size_t i = 0; rtti.has_place && i < hunt->count; i++)
            if (hunt->classes[i].place == rtti.place) {
                add_runtime_vtable(
                    decoder, (struct runtime_vtable){hunt->classes[i].vtable, region->place + at,
                                                     RELATIVE_ADDRESS_POINT + RELATIVE_SLOT});
                decoder->module->target.relative_vtables = true;
            }
    }
}

/* The type_info of a runtime's own class has a vptr too, which shows the layout. */
static bool has_relative_vptr(const struct decoder *decoder, uint64_t type_info)
{
    const struct pointer vptr = pointer_at(decoder->image, type_info);
    return vptr.has_place && span_starts(relative_class_name(decoder, vptr.place), ABI_NAMESPACE);
}

void find_unnamed_runtime_vtables(struct decoder *decoder)
{
    /* A module that imports a vtable has no runtime inside. Any other may, with symbols or not. */
    if (image_is_object(decoder->image) || decoder->module->imported_vtable)
        return;
    struct hunt hunt = {.decoder = decoder, .low = UINT64_MAX};
    search_pointers(decoder->image,
                    &(struct pointer_search){0, UINT64_MAX, nullptr, 0, visit_name, &hunt});
    const size_t known = decoder->runtime_vtable_count;
    if (hunt.count && !known && has_relative_vptr(decoder, hunt.classes[0].place))
        find_relative_vtables(&hunt, &decoder->image->constants);
    else if (hunt.count)
        search_pointers(decoder->image, &(struct pointer_search){hunt.low, hunt.high, nullptr, 0,
                                                                 visit_rtti_slot, &hunt});
    decoder->module->holds_runtime |= decoder->runtime_vtable_count > known;
}

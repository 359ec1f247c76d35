#include "decode/contents.h"

#include "base/str.h"
#include "decode/type_name.h"
#include "decode/vptr.h"

/* One record while it is read. */
struct reading {
    struct decoder *decoder;
    zti_typeinfo *record;
    uint64_t place;
};

static bool runs_out(const struct reading *reading)
{
    return runs_past_section(reading->decoder, reading->record->symbol);
}

static bool read_pointer(const struct reading *reading, uint64_t offset, struct pointer *pointer)
{
    *pointer = pointer_at(reading->decoder->image, reading->place + offset);
    if (pointer->kind == POINTER_UNKNOWN)
        return unknown_relocation(reading->decoder, reading->record->symbol, pointer->number,
                                  offset);
    return pointer->kind != POINTER_OUTSIDE || runs_out(reading);
}

static bool read_uint(const struct reading *reading, uint64_t offset, unsigned size,
                      uint64_t *value)
{
    return image_uint(reading->decoder->image, reading->place + offset, size, value) ||
           runs_out(reading);
}

/* A pointer to another type_info: what to call it, and its record if this module has one. */
struct link {
    zti_ref ref;
    zti_typeinfo *record;
    bool unnamed;
};

static bool read_link(const struct reading *reading, uint64_t offset, struct link *link)
{
    struct decoder *decoder = reading->decoder;
    struct pointer pointer;
    if (!read_pointer(reading, offset, &pointer))
        return false;
    zti_typeinfo *target = type_behind(decoder, &pointer);
    if (target) {
        *link = (struct link){{target->symbol, 0}, target, target->traits & ZTI_UNNAMED};
        return charge_budget(decoder, strlen(target->symbol));
    }
    const struct span symbol = bound_name(decoder, &pointer);
    const struct span name = pointer.has_place && !span_starts(symbol, INFO_PREFIX)
                                 ? name_of_object(decoder, pointer.place)
                                 : span_of("");
    *link = (struct link){{nullptr, pointer.has_place ? (int64_t)pointer.place : pointer.number}};
    if (name.size)
        *link = (struct link){
            {arena_join(decoder->arena, INFO_PREFIX, name.data, name.size), 0}, nullptr, true};
    else if (symbol.size)
        link->ref =
            (zti_ref){arena_copy_n(decoder->arena, symbol.data, symbol.size), pointer.number};
    return charge_budget(decoder, symbol.size + name.size);
}

static bool read_name(const struct reading *reading)
{
    struct decoder *decoder = reading->decoder;
    zti_typeinfo *record = reading->record;
    struct pointer pointer;
    if (!read_pointer(reading, decoder->layout.name, &pointer))
        return false;
    const struct span name = name_behind(decoder, &pointer);
    if (name.data && !pointer.has_place)
        record->traits |= ZTI_NAME_IMPORTED;
    if (pointer.tags & TAG_NON_UNIQUE)
        record->traits |= ZTI_NON_UNIQUE;
    if (pointer.interposable)
        record->traits |= ZTI_NAME_INTERPOSABLE;
    if (name.data)
        record->name = span_is(name, name_in(record->symbol))
                           ? name_in(record->symbol)
                           : arena_copy_n(decoder->arena, name.data, name.size);
    return charge_budget(decoder, name.data           ? name.size
                                  : pointer.has_place ? LONGEST_TYPE_NAME / 64
                                                      : 0);
}

static bool read_pointer_fields(const struct reading *reading, zti_kind kind)
{
    const struct layout *layout = &reading->decoder->layout;
    zti_typeinfo *record = reading->record;
    uint64_t flags = 0;
    struct link pointee;
    struct link owner = {};
    if (!read_uint(reading, layout->flags, reading->decoder->layout.int_size, &flags) ||
        !read_link(reading, layout->pointee, &pointee) ||
        (kind == ZTI_KIND_MEMBER_POINTER && !read_link(reading, layout->member_of, &owner)))
        return false;
    record->flags = (uint32_t)flags;
    record->pointee = pointee.ref;
    record->member_of = owner.ref.symbol;
    record->traits |= pointee.unnamed ? ZTI_POINTEE_UNNAMED : 0;
    zti_typeinfo *const stand_ins[] = {
        flags & (POINTEE_INCOMPLETE | CLASS_INCOMPLETE) ? record : nullptr,
        flags & POINTEE_INCOMPLETE ? pointee.record : nullptr,
        flags & CLASS_INCOMPLETE ? owner.record : nullptr,
    };
    /* GCC also sets the bit on pointers to decimals, which are never incomplete. */
    for (size_t i = 0; i < COUNT_OF(stand_ins); i++)
        if (stand_ins[i] && !(stand_ins[i]->traits & ZTI_GLOBAL) &&
            !fundamental_code(name_in(stand_ins[i]->symbol), nullptr))
            stand_ins[i]->traits |= ZTI_INCOMPLETE;
    return true;
}

static bool read_base(const struct reading *reading, uint64_t offset, bool has_flags,
                      zti_base *base)
{
    const unsigned size = reading->decoder->layout.offset_flags_size;
    uint64_t word = BASE_PUBLIC;
    struct link link;
    if (!read_link(reading, offset, &link) ||
        (has_flags &&
         !read_uint(reading, offset + reading->decoder->layout.base_offset_flags, size, &word)))
        return false;
    *base = (zti_base){
        .symbol = link.ref.symbol ? link.ref.symbol : "",
        .typeinfo = link.record,
        .offset = sign_extend(word, size) >> BASE_OFFSET_SHIFT,
        .is_virtual = word & BASE_VIRTUAL,
        .is_public = word & BASE_PUBLIC,
    };
    return true;
}

static bool read_bases(const struct reading *reading, zti_kind kind)
{
    struct decoder *decoder = reading->decoder;
    const struct layout *layout = &decoder->layout;
    const unsigned int_size = decoder->layout.int_size;
    const bool is_vmi = kind == ZTI_KIND_VMI_CLASS;
    zti_typeinfo *record = reading->record;
    uint64_t flags = 0;
    uint64_t count = 1;
    if (is_vmi && !(read_uint(reading, layout->flags, int_size, &flags) &&
                    read_uint(reading, layout->base_count, int_size, &count)))
        return false;
    const uint64_t size = layout_size(layout, kind, (uint32_t)count);
    if (size > image_room(decoder->image, reading->place))
        return runs_out(reading);
    if (!charge_budget(decoder, count * sizeof(zti_base)))
        return false;
    zti_base *bases = arena_array(decoder->arena, (size_t)count, sizeof *bases);
    if (!bases)
        return no_memory(decoder->error);
    for (uint64_t i = 0; i < count; i++)
        if (!read_base(reading,
                       is_vmi ? layout->bases + i * layout->base_size : layout->single_base, is_vmi,
                       &bases[i]))
            return false;
    record->flags = (uint32_t)flags;
    record->bases = bases;
    record->base_count = (uint32_t)count;
    if (!decoder->image->format->has_symbol_sizes)
        record->size = size;
    return true;
}

static bool note_sanitizer(void *context, const struct symbol *symbol)
{
    struct module *module = context;
    module->padded |= starts_with(symbol->name, "__asan_");
    return true;
}

/* AddressSanitizer makes a symbol's size larger than its object. */
static bool check_padding(struct decoder *decoder)
{
    const struct symbol_walk walk = {nullptr, note_sanitizer, decoder->module};
    const bool was_checked = decoder->checked_padding;
    decoder->checked_padding = true;
    return was_checked || image_walk_symbols(decoder->image, &walk, decoder->error);
}

bool read_contents(struct decoder *decoder, size_t index)
{
    zti_typeinfo *record = &decoder->module->records.items[index];
    const struct reading reading = {decoder, record, decoder->places.items[index]};
    const bool is_fundamental = fundamental_code(name_in(record->symbol), nullptr) != nullptr;
    struct pointer vptr;
    if (!read_pointer(&reading, 0, &vptr) || !resolve_vptr(decoder, &vptr, &record->vptr) ||
        !read_name(&reading))
        return false;
    record->traits |= vptr.tags & TAG_SIGNED ? ZTI_SIGNED_VPTR : 0;
    /* A fundamental type's name fixes its layout, so a wrong vptr spoils no other field. */
    const zti_kind by_vptr =
        record->vptr.symbol ? kind_of_vtable(record->vptr.symbol) : ZTI_KIND_UNKNOWN;
    const zti_kind kind = is_fundamental ? kind_of_name(name_in(record->symbol)) : by_vptr;
    record->kind = by_vptr == ZTI_KIND_UNKNOWN ? record->kind : by_vptr;
    const uint64_t size = layout_size(&decoder->layout, kind, 0);
    if (!decoder->image->format->has_symbol_sizes)
        record->size = size;
    if (record->size > size && kind != ZTI_KIND_VMI_CLASS && kind != ZTI_KIND_UNKNOWN &&
        !check_padding(decoder))
        return false;
    /* An object that is simply too short is a finding, not a damaged file. */
    if (record->size < size && image_room(decoder->image, reading.place) < size)
        return true;
    if (kind == ZTI_KIND_POINTER || kind == ZTI_KIND_MEMBER_POINTER)
        return read_pointer_fields(&reading, kind);
    return (kind != ZTI_KIND_SI_CLASS && kind != ZTI_KIND_VMI_CLASS) || read_bases(&reading, kind);
}

bool read_one_record(struct decoder *decoder, size_t index, zti_error *error)
{
    decoder->error = error;
    if (decoder->stage != STAGE_DISCOVERY || decoder->module->records.items[index].name ||
        decoder->places.items[index] == NO_PLACE)
        return true;
    return index_places(decoder) && read_contents(decoder, index) &&
           arena_ok(decoder->arena, error);
}

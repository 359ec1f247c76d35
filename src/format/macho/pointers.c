/*
 * A pointer is either among the bindings, or a marked word. The word holds an address if rebase
 * opcodes marked it, and describes itself if a chain did.
 */
#include "format/macho/pointers.h"

#include "abi/apple.h"
#include "format/macho/chains.h"
#include "format/macho/dyld_info.h"
#include "format/macho/fixups.h"
#include "format/macho/relocations.h"
#include "format/macho/symbols.h"

static bool index_bindings(struct macho_image *image, zti_error *error)
{
    if (!index_reserve(&image->by_place, image->bindings.count))
        return no_memory(error);
    /* Backwards, since the last at each place stands. */
    for (size_t i = image->bindings.count; i-- > 0;) {
        const uint64_t place = image->bindings.items[i].place;
        struct probe probe = index_probe(hash_number(place));
        bool is_taken = false;
        for (uint32_t other = 0; !is_taken && index_next(&image->by_place, &probe, &other);)
            is_taken = image->bindings.items[other].place == place;
        if (!is_taken)
            index_put(&image->by_place, probe, i);
    }
    return true;
}

static const struct binding *binding_at(const struct macho_image *image, uint64_t place)
{
    struct probe probe = index_probe(hash_number(place));
    for (uint32_t i = 0; index_next(&image->by_place, &probe, &i);)
        if (image->bindings.items[i].place == place)
            return &image->bindings.items[i];
    return nullptr;
}

bool macho_load_pointers(struct image *base, zti_error *error)
{
    struct macho_image *image = (struct macho_image *)base;
    if (image->pointers_are_loaded)
        return true;
    image->pointers_are_loaded = true;
    if (image_is_object(base))
        return read_relocations(image, error) && index_bindings(image, error);
    image->fixups = calloc(base->bytes.size / FIXUP_STRIDE / 64 + 1, sizeof *image->fixups);
    return (image->fixups || no_memory(error)) && mark_chains(image, error) &&
           mark_rebases(image, error) && place_bound_symbols(image, error) &&
           index_bindings(image, error);
}

/* Takes the tag off an address or an addend. A negative addend has bit 62 set as well. */
static uint64_t untag(const struct macho_image *image, uint64_t value, uint8_t *tags)
{
    if (value >> 62 != NON_UNIQUE_BIT >> 62 || !target_tags_names(&image->base.target))
        return value;
    *tags |= TAG_NON_UNIQUE;
    return value - NON_UNIQUE_BIT;
}

static struct pointer to_address(const struct macho_image *image, uint64_t address, uint8_t tags)
{
    address = untag(image, address, &tags);
    return (struct pointer){POINTER_ADDRESS, true, .tags = tags, .place = address};
}

static struct pointer to_symbol(const struct macho_image *image, uint32_t number, uint64_t addend,
                                uint8_t tags)
{
    const bool is_object = image_is_object(&image->base);
    const uint64_t place =
        is_object ? place_of_symbol(image, number) : image->bound.items[number].place;
    addend = untag(image, addend, &tags);
    return (struct pointer){
        .kind = POINTER_SYMBOL,
        .has_place = place != NO_PLACE,
        .interposable = !is_object && image->bound.items[number].ordinal != ORDINAL_SELF,
        .tags = tags,
        .symbol = number,
        .number = (int64_t)addend,
        .place = place == NO_PLACE ? 0 : place + addend,
    };
}

static struct pointer marked_word(const struct macho_image *image, const struct segment *segment,
                                  size_t offset)
{
    if (!segment->pointer_format)
        return to_address(image, load_word(image, image->base.bytes.data + offset), 0);
    const struct link link = link_at(image, segment, offset);
    const uint8_t tags = link.is_signed ? TAG_SIGNED : 0;
    if (link.kind == LINK_REBASE)
        return to_address(image, link.value, tags);
    /* Rebase opcodes, or another segment on the same bytes, may have marked it unchecked. */
    if (link.kind == LINK_NUMBER || link.ordinal >= image->imports.count)
        return (struct pointer){POINTER_NUMBER, .number = sign_extend(link.value, image->word)};
    const struct binding *import = &image->imports.items[link.ordinal];
    return to_symbol(image, import->target, (uint64_t)import->addend + link.value, tags);
}

static bool is_fixed(const struct macho_image *image)
{
    return image->base.kind == ZTI_MODULE_PROGRAM && !(image->flags & MH_PIE) &&
           !image->chains.size;
}

static struct pointer unbound(const struct macho_image *image, uint64_t place)
{
    const struct image *base = &image->base;
    const struct region *region = image_is_object(base) ? nullptr : image_region(base, place);
    if (region && span_holds(region->bytes, place - region->place, image->word)) {
        const struct segment *segment = &image->segments.items[region - base->regions.items];
        const size_t offset = segment->offset + (size_t)(place - region->place);
        if (has_fixup(image, offset))
            return marked_word(image, segment, offset);
    }
    uint64_t word = 0;
    if (!image_uint(base, place, image->word, &word))
        return (struct pointer){POINTER_OUTSIDE};
    return is_fixed(image) && image_region(base, word)
               ? to_address(image, word, 0)
               : (struct pointer){POINTER_NUMBER, .number = (int64_t)word};
}

static struct pointer bound(const struct macho_image *image, const struct binding *binding)
{
    if (binding->kind == BINDING_UNKNOWN)
        return (struct pointer){POINTER_UNKNOWN, .number = binding->target};
    if (binding->kind == BINDING_SECTION)
        return to_address(
            image, ((uint64_t)binding->target << SECTION_SHIFT) + (uint64_t)binding->addend, 0);
    struct pointer pointer = to_symbol(image, binding->target, (uint64_t)binding->addend,
                                       binding->kind == BINDING_SIGNED ? TAG_SIGNED : 0);
    /* Under a weak bind, the word leads to the file's own definition. */
    if (!pointer.has_place && !image_is_object(&image->base) &&
        !image->bound.items[binding->target].is_import) {
        const struct pointer own = unbound(image, binding->place);
        pointer.has_place = own.has_place;
        pointer.place = own.place;
    }
    return pointer;
}

struct pointer macho_pointer_at(const struct image *base, uint64_t place)
{
    const struct macho_image *image = as_macho(base);
    const struct binding *binding = binding_at(image, place);
    return binding ? bound(image, binding) : unbound(image, place);
}

/* A binding at the same place stands, and has been offered already. */
static bool offer_word(const struct macho_image *image, const struct pointer_search *search,
                       uint64_t place, struct pointer pointer)
{
    return !search_wants(search, &pointer) || binding_at(image, place) ||
           search->visit(search->context, place, &pointer);
}

static bool search_segment(const struct macho_image *image, size_t number,
                           const struct pointer_search *search)
{
    enum { BYTES_PER_CELL = 64 * FIXUP_STRIDE };
    const struct segment *segment = &image->segments.items[number];
    const struct region *region = &image->base.regions.items[number];
    const size_t end = segment->offset + region->bytes.size;
    for (size_t cell = segment->offset / BYTES_PER_CELL; cell * BYTES_PER_CELL < end; cell++)
        for (uint64_t bits = image->fixups[cell]; bits; bits &= bits - 1) {
            const size_t offset =
                cell * BYTES_PER_CELL + FIXUP_STRIDE * (size_t)__builtin_ctzll(bits);
            if (offset >= segment->offset && offset + image->word <= end &&
                !offer_word(image, search, region->place + (offset - segment->offset),
                            marked_word(image, segment, offset)))
                return false;
        }
    return true;
}

/* A program at a fixed address has no rebases, so only its words can show its pointers. */
static bool search_words(const struct macho_image *image, const struct pointer_search *search)
{
    uint64_t budget = image->base.bytes.size / image->word;
    for (size_t i = 1; i < image->sections.count; i++) {
        const struct section *section = &image->sections.items[i];
        const uint64_t room = section->holds_data ? image_room(&image->base, section->address) : 0;
        for (uint64_t at = 0; at < section->size && at < room && budget;
             at += image->word, budget--)
            if (!offer_word(image, search, section->address + at,
                            unbound(image, section->address + at)))
                return false;
    }
    return true;
}

bool macho_search_pointers(const struct image *base, const struct pointer_search *search)
{
    const struct macho_image *image = as_macho(base);
    const bool by_place = search->low < search->high;
    for (size_t i = 0; i < image->bindings.count; i++) {
        const struct binding *binding = &image->bindings.items[i];
        if (!by_place && !search_marks(search, binding->target))
            continue;
        if (!search_offer(search, binding->place, bound(image, binding)))
            return false;
    }
    for (size_t i = 0; i < image->segments.count; i++)
        if ((by_place || image->segments.items[i].pointer_format) &&
            !search_segment(image, i, search))
            return false;
    return !by_place || !is_fixed(image) || search_words(image, search);
}

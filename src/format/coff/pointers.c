#include "format/coff/pointers.h"

#include "format/coff/symbol_table.h"

static struct pointer number(uint64_t word)
{
    return (struct pointer){POINTER_NUMBER, .number = (int64_t)word};
}

static struct pointer relocated(const struct coff_image *image, const struct keyed *relocation)
{
    const char *entry = image->base.bytes.data + relocation->index;
    const uint32_t index = load32(entry + RELOCATION_SYMBOL);
    const unsigned type = load16(entry + RELOCATION_TYPE);
    uint64_t word = 0;
    if (type != image->machine->pointer_relocation || index >= image->symbols.count)
        return (struct pointer){POINTER_UNKNOWN, .number = type};
    if (!image_uint(&image->base, relocation->key, coff_word_size(image), &word))
        return (struct pointer){POINTER_OUTSIDE};
    const struct coff_symbol symbol = coff_definition_of(image, coff_symbol_at(image, index));
    const uint64_t place = coff_symbol_place(image, &symbol);
    const int64_t addend = sign_extend(word, coff_word_size(image));
    const bool is_section =
        place != NO_PLACE && is_section_symbol(&symbol, coff_name_onward(image, index));
    return (struct pointer){
        .kind = is_section ? POINTER_ADDRESS : POINTER_SYMBOL,
        .has_place = place != NO_PLACE,
        .symbol = index,
        .number = addend,
        .place = place == NO_PLACE ? 0 : place + (uint64_t)addend,
    };
}

static struct pointer to_import(const struct keyed *slot, int64_t addend)
{
    return (struct pointer){POINTER_SYMBOL, .symbol = (uint32_t)slot->index, .number = addend};
}

/* A program may have no base relocations, and must then be loaded where it asks to be. */
static bool is_fixed(const struct coff_image *image)
{
    return !image->base_relocation_table.size;
}

static struct pointer linked_pointer(const struct coff_image *image, uint64_t place,
                                     bool is_relocated)
{
    uint64_t word = 0;
    if (!image_uint(&image->base, place, coff_word_size(image), &word))
        return (struct pointer){POINTER_OUTSIDE};
    const struct keyed *mended = entry_at(&image->auto_imports, place);
    if (mended) {
        const struct keyed *slot = &image->import_slots.items[mended->index];
        return to_import(slot, sign_extend(word - slot->key, coff_word_size(image)));
    }
    const bool is_address =
        is_fixed(image) ? image_region(&image->base, word) != nullptr : is_relocated;
    return word && is_address ? (struct pointer){POINTER_ADDRESS, true, .place = word}
                              : number(word);
}

static struct pointer object_pointer_at(const struct coff_image *image, uint64_t place)
{
    const struct keyed *relocation = entry_at(&image->relocations, place);
    uint64_t word = 0;
    if (relocation)
        return relocated(image, relocation);
    return image_uint(&image->base, place, coff_word_size(image), &word)
               ? number(word)
               : (struct pointer){POINTER_OUTSIDE};
}

struct pointer coff_pointer_at(const struct image *base, uint64_t place)
{
    const struct coff_image *image = as_coff(base);
    if (image_is_object(base))
        return object_pointer_at(image, place);
    const struct keyed *slot = entry_at(&image->import_slots, place);
    return slot
               ? to_import(slot, 0)
               : linked_pointer(image, place, entry_at(&image->base_relocations, place) != nullptr);
}

static bool search_table(const struct coff_image *image, const place_table *table,
                         const struct pointer_search *search)
{
    const bool is_object = image_is_object(&image->base);
    for (size_t i = 0; i < table->count; i++) {
        const struct keyed *entry = &table->items[i];
        if (!search_offer(search, entry->key,
                          is_object ? relocated(image, entry)
                                    : linked_pointer(image, entry->key, true)))
            return false;
    }
    return true;
}

static bool search_words(const struct coff_image *image, const struct region *region,
                         const struct pointer_search *search)
{
    const unsigned size = coff_word_size(image);
    for (size_t at = 0; at + size <= region->bytes.size; at += size) {
        const uint64_t word = load_uint(region->bytes.data + at, size, false);
        if (word >= search->low && word < search->high && word >= image->load_address &&
            word - image->load_address <= UINT32_MAX &&
            !search_offer(search, region->place + at,
                          linked_pointer(image, region->place + at, false)))
            return false;
    }
    return true;
}

static bool search_data(const struct coff_image *image, const struct pointer_search *search)
{
    for (size_t i = 0; i < image->sections.count; i++)
        if (holds_data(&image->sections.items[i]) &&
            !search_words(image, &image->base.regions.items[i], search))
            return false;
    return true;
}

bool coff_search_pointers(const struct image *base, const struct pointer_search *search)
{
    const struct coff_image *image = as_coff(base);
    if (image_is_object(base))
        return search_table(image, &image->relocations, search);
    if (!search_table(image, &image->auto_imports, search))
        return false;
    if (search->low >= search->high)
        return true;
    return is_fixed(image) ? search_data(image, search)
                           : search_table(image, &image->base_relocations, search);
}

#include "format/coff/relocations.h"

#include "base/str.h"
#include "format/coff/linkage.h"

static bool add_section_relocations(struct coff_image *image, size_t number)
{
    const struct coff_section *section = &image->sections.items[number];
    const uint64_t start = image->base.regions.items[number].place;
    const bool is_data = holds_data(section);
    for (size_t at = 0; at < section->relocations.size; at += RELOCATION_SIZE) {
        const char *entry = section->relocations.data + at;
        const struct keyed keyed = {start + (uint32_t)(load32(entry) - section->address),
                                    (size_t)(entry - image->base.bytes.data)};
        if ((is_data || load16(entry + RELOCATION_TYPE) == image->machine->pointer_relocation) &&
            !VEC_PUSH(&image->relocations, keyed))
            return false;
    }
    return true;
}

static bool load_object_relocations(struct coff_image *image, zti_error *error)
{
    for (size_t i = 0; i < image->sections.count; i++)
        if (!(image->sections.items[i].flags & SECTION_DISCARDABLE) &&
            !add_section_relocations(image, i))
            return no_memory(error);
    sort_keyed(image->relocations.items, image->relocations.count);
    return true;
}

/* A block for each page, with the offsets of the words that move with the image. */
static bool load_base_relocations(struct coff_image *image, zti_error *error)
{
    enum { BLOCK_HEADER = 8, TYPE_SHIFT = 12, OFFSET_MASK = 0xfff, WORD_32 = 3, WORD_64 = 10 };
    const struct directory table = image->base_relocation_table;
    const unsigned wanted = coff_word_size(image) == 8 ? WORD_64 : WORD_32;
    struct span rest = image_bytes(&image->base, image->load_address + table.address, table.size);
    if (rest.size < table.size)
        return damaged(error, "its base relocations are out of range");
    place_table *places = &image->base_relocations;
    if (!VEC_RESERVE(places, rest.size / 2))
        return no_memory(error);
    /* An empty block is padding, and ends them. */
    while (rest.size >= BLOCK_HEADER && load32(rest.data + 4)) {
        const uint64_t page = image->load_address + load32(rest.data);
        const size_t size = load32(rest.data + 4);
        if (size < BLOCK_HEADER || size > rest.size)
            return damaged(error, "a block of base relocations has an impossible size");
        for (size_t at = BLOCK_HEADER; at + 2 <= size; at += 2)
            if (load16(rest.data + at) >> TYPE_SHIFT == wanted)
                places->items[places->count++] =
                    (struct keyed){page + (load16(rest.data + at) & OFFSET_MASK)};
        rest = span_from(rest, size);
    }
    sort_keyed(places->items, places->count);
    return true;
}

/*
 * The loader fills in only the import slots. A pointer to imported data holds its slot's address
 * plus the addend, and MinGW's start-up code mends it from a list of "pseudo-relocations":
 *
 *     {0, 0, 1}, then {slot, place, bits} for each
 *
 * Nothing but that code points to the list, and its header is common in other data. So it is known
 * by its entries, which must name import slots.
 */
enum { PSEUDO_SIZE = 12, PSEUDO_PLACE = 4, PSEUDO_BITS = 8 };

static const struct keyed *slot_of_entry(const struct coff_image *image, struct span entry)
{
    if (entry.size < PSEUDO_SIZE)
        return nullptr;
    const uint32_t bits = load32(entry.data + PSEUDO_BITS);
    return bits == 8 || bits == 16 || bits == 32 || bits == 64
               ? entry_at(&image->import_slots, image->load_address + load32(entry.data))
               : nullptr;
}

/* From its first entry on; empty if it is not there. Linkers put it late. */
static struct span find_list_in(const struct coff_image *image, struct span bytes)
{
    for (size_t end = bytes.size / 4 * 4; end >= PSEUDO_SIZE; end -= 4) {
        const char *header = bytes.data + end - PSEUDO_SIZE;
        if (load32(header + PSEUDO_BITS) == 1 && !load32(header) && !load32(header + 4) &&
            slot_of_entry(image, span_from(bytes, end)))
            return span_from(bytes, end);
    }
    return span_of("");
}

static bool load_auto_imports(struct coff_image *image, zti_error *error)
{
    struct span list = span_of("");
    for (size_t i = 0; !list.size && i < image->sections.count; i++)
        if (holds_data(&image->sections.items[i]))
            list = find_list_in(image, image->base.regions.items[i].bytes);
    for (const struct keyed *slot; (slot = slot_of_entry(image, list));
         list = span_from(list, PSEUDO_SIZE)) {
        const struct keyed entry = {image->load_address + load32(list.data + PSEUDO_PLACE),
                                    (size_t)(slot - image->import_slots.items)};
        if (load32(list.data + PSEUDO_BITS) == 8 * coff_word_size(image) &&
            !VEC_PUSH(&image->auto_imports, entry))
            return no_memory(error);
    }
    sort_keyed(image->auto_imports.items, image->auto_imports.count);
    return true;
}

/* Before that list, the linker put a slot at each such pointer, and kept its addend out of reach.
 */
static bool check_slots(const struct coff_image *image, zti_error *error)
{
    const struct region *tables =
        image_region(&image->base, image->load_address + image->import_table.address);
    for (size_t i = 0; i < image->import_slots.count; i++) {
        const struct keyed *slot = &image->import_slots.items[i];
        if (starts_with(image->imports.items[slot->index].name, "_ZTV") &&
            image_region(&image->base, slot->key) != tables)
            return bad_input(error, "it has pseudo-relocations of version 1, which zti cannot "
                                    "follow; link it with --enable-runtime-pseudo-reloc-v2");
    }
    return true;
}

bool coff_load_relocations(struct image *base, zti_error *error)
{
    struct coff_image *image = (struct coff_image *)base;
    if (image_is_object(base))
        return load_object_relocations(image, error);
    return load_base_relocations(image, error) &&
           (!coff_imports(image, "_ZT") ||
            (check_slots(image, error) && load_auto_imports(image, error)));
}

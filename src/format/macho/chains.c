#include "format/macho/chains.h"

#include "format/macho/fixups.h"

enum pointer_format {
    PTR_ARM64E = 1, /* also that of threaded binds */
    PTR_64 = 2,
    PTR_32 = 3,
    PTR_64_OFFSET = 6,
    PTR_ARM64E_USERLAND = 9,
    PTR_ARM64E_USERLAND24 = 12,
};

enum { IMPORT = 1, IMPORT_ADDEND, IMPORT_ADDEND64 };
enum { START_NONE = 0xffff, START_MULTI = 0x8000, START_LAST = 0x8000 };

struct header {
    uint32_t version, starts, imports, names, import_count, import_format, names_format;
};

#define bad_table(error) damaged(error, "the table of its chained fixups is out of range")

static bool read_header(const struct macho_image *image, struct header *header, zti_error *error)
{
    const char *at = image->chains.data;
    if (image->chains.size < 28)
        return bad_table(error);
    *header = (struct header){load32(at),      load32(at + 4),  load32(at + 8), load32(at + 12),
                              load32(at + 16), load32(at + 20), load32(at + 24)};
    return (!header->version && !header->names_format && header->import_format >= IMPORT &&
            header->import_format <= IMPORT_ADDEND64) ||
           bad_input(error, "its chained fixups are of a version that zti does not know");
}

/* The last few values of the field stand for the ways of looking a symbol up. */
static int ordinal_of(uint64_t entry, unsigned bits)
{
    const int ordinal = (int)bits_of(entry, 0, bits);
    return ordinal > (1 << bits) - 16 ? ordinal - (1 << bits) : ordinal;
}

bool read_chain_imports(struct macho_image *image, zti_error *error)
{
    enum { MOST_COPIES = 64 };
    struct header header;
    if (!image->chains.size || !read_header(image, &header, error))
        return !image->chains.size;
    const bool is_wide = header.import_format == IMPORT_ADDEND64;
    struct cursor table = {span_from(image->chains, header.imports)};
    uint64_t name_bytes = 0;
    for (uint32_t i = 0; i < header.import_count; i++) {
        const unsigned size = is_wide ? 8 : 4;
        const uint64_t entry = cursor_uint(&table, size);
        struct binding import = {NO_PLACE};
        if (header.import_format != IMPORT)
            import.addend = sign_extend(cursor_uint(&table, size), size);
        struct cursor text = {
            span_from(image->chains, header.names + (entry >> (is_wide ? 32 : 9)))};
        const struct span name = cursor_string(&text);
        if (table.overrun || text.overrun)
            return bad_table(error);
        name_bytes += name.size;
        if (name_bytes / MOST_COPIES > image->base.bytes.size)
            return damaged(error, "the names of its imports overlap");
        const struct bound_symbol symbol = {name.data, .ordinal = ordinal_of(entry, 2 * size),
                                            .weak_import = bits_of(entry, 2 * size, 1),
                                            .is_import = true};
        if (!add_bound_symbol(image, symbol, &import.target, error))
            return false;
        if (!VEC_PUSH(&image->imports, import))
            return no_memory(error);
    }
    return true;
}

static struct link plain_link(const struct macho_image *image, unsigned format, uint64_t word)
{
    const unsigned next = 4 * (unsigned)bits_of(word, 51, 12);
    if (word >> 63)
        return (struct link){LINK_BIND, bits_of(word, 24, 8), (uint32_t)bits_of(word, 0, 24), next};
    const uint64_t base = format == PTR_64_OFFSET ? image->header_address : 0;
    return (struct link){LINK_REBASE, base + (bits_of(word, 0, 36) | bits_of(word, 36, 8) << 56),
                         .next = next};
}

static struct link arm64e_link(const struct macho_image *image, unsigned format, uint64_t word)
{
    struct link link = {.next = 8 * (unsigned)bits_of(word, 51, 11), .is_signed = word >> 63};
    if (bits_of(word, 62, 1)) {
        const uint64_t sign = bits_of(word, 50, 1) << 19;
        link.kind = LINK_BIND;
        link.ordinal = (uint32_t)bits_of(word, 0, format == PTR_ARM64E_USERLAND24 ? 24 : 16);
        link.value = link.is_signed ? 0 : bits_of(word, 32, 19) - sign;
    } else if (link.is_signed) {
        link.value = image->header_address + bits_of(word, 0, 32);
    } else {
        link.value = (format == PTR_ARM64E ? 0 : image->header_address) +
                     (bits_of(word, 0, 43) | bits_of(word, 43, 8) << 56);
    }
    return link;
}

/* Its steps are so short that the linker bridges gaps with words that hold small numbers. */
static struct link narrow_link(const struct segment *segment, uint32_t word)
{
    const unsigned next = 4 * (unsigned)bits_of(word, 26, 5);
    const uint32_t target = (uint32_t)bits_of(word, 0, 26);
    if (word >> 31)
        return (struct link){LINK_BIND, bits_of(word, 20, 6), (uint32_t)bits_of(word, 0, 20), next};
    if (target <= segment->last_pointer)
        return (struct link){LINK_REBASE, target, .next = next};
    return (struct link){LINK_NUMBER, target - ((1U << 26) + segment->last_pointer) / 2,
                         .next = next};
}

struct link link_at(const struct macho_image *image, const struct segment *segment, size_t offset)
{
    const unsigned format = segment->pointer_format;
    const uint64_t word = load_word(image, image->base.bytes.data + offset);
    if (format == PTR_32)
        return narrow_link(segment, (uint32_t)word);
    return format == PTR_64 || format == PTR_64_OFFSET ? plain_link(image, format, word)
                                                       : arm64e_link(image, format, word);
}

/* Such a number may be a type_info's flags or a vtable's offset, which are read as plain bytes. */
static bool restore_number(struct macho_image *image, size_t number, size_t offset, uint64_t value)
{
    struct segment *segment = &image->segments.items[number];
    struct span *bytes = &image->base.regions.items[number].bytes;
    if (!segment->restored) {
        segment->restored = malloc(bytes->size);
        if (!segment->restored)
            return false;
        bytes->data = memcpy(segment->restored, bytes->data, bytes->size);
    }
    store_uint(segment->restored + offset, 4, false, value);
    return true;
}

static bool mark_chain(struct macho_image *image, size_t number, uint64_t offset, zti_error *error)
{
    for (struct link link = {.next = 1}; link.next; offset += link.next) {
        if (!segment_holds(image, number, offset) || offset % FIXUP_STRIDE)
            return damaged(error, "a chain of fixups leaves its segment");
        const struct segment *segment = &image->segments.items[number];
        const size_t in_file = segment->offset + (size_t)offset;
        if (has_fixup(image, in_file))
            return damaged(error, "a chain of fixups loops, or runs into another");
        mark_fixup(image, in_file);
        link = link_at(image, segment, in_file);
        if (link.kind == LINK_BIND && link.ordinal >= image->imports.count)
            return damaged(error, "a chained fixup names an import that it does not have");
        if (link.kind == LINK_NUMBER && !restore_number(image, number, (size_t)offset, link.value))
            return no_memory(error);
    }
    return true;
}

/* A page has one start, or in a 32-bit file the index of a list of them. */
static bool mark_page(struct macho_image *image, size_t number, uint64_t page, struct span starts,
                      unsigned start, zti_error *error)
{
    if (start == START_NONE)
        return true;
    if (!(start & START_MULTI))
        return mark_chain(image, number, page + start, error);
    struct cursor list = {span_from(starts, 2 * (uint64_t)(start - START_MULTI))};
    do {
        start = (unsigned)cursor_uint(&list, 2);
        if (list.overrun)
            return bad_table(error);
        if (!mark_chain(image, number, page + (start & ~(unsigned)START_LAST), error))
            return false;
    } while (!(start & START_LAST));
    return true;
}

static bool is_known_format(const struct macho_image *image, unsigned format)
{
    if (image->word == 4)
        return format == PTR_32;
    return format == PTR_64 || format == PTR_64_OFFSET || format == PTR_ARM64E ||
           format == PTR_ARM64E_USERLAND || format == PTR_ARM64E_USERLAND24;
}

static bool mark_segment(struct macho_image *image, struct span info, zti_error *error)
{
    struct cursor fields = {span_from(info, 4)};
    const uint64_t page_size = cursor_uint(&fields, 2);
    const unsigned format = (unsigned)cursor_uint(&fields, 2);
    const uint64_t address = image->header_address + cursor_uint(&fields, 8);
    const uint32_t last_pointer = (uint32_t)cursor_uint(&fields, 4);
    const uint64_t pages = cursor_uint(&fields, 2);
    const struct span starts = fields.rest;
    const struct region *region = image_region(&image->base, address);
    if (fields.overrun || !region || pages > starts.size / 2)
        return bad_table(error);
    if (!is_known_format(image, format))
        return bad_input(
            error, "its chained fixups have pointer format %u, which zti does not read", format);
    const size_t number = (size_t)(region - image->base.regions.items);
    image->segments.items[number].pointer_format = format;
    image->segments.items[number].last_pointer = last_pointer;
    for (uint64_t page = 0; page < pages; page++)
        if (!mark_page(image, number, address - region->place + page * page_size, starts,
                       (unsigned)cursor_uint(&fields, 2), error))
            return false;
    return true;
}

static bool mark_threads(struct macho_image *image, zti_error *error)
{
    for (size_t i = 0; i < image->threads.count; i++) {
        const uint64_t place = image->threads.items[i];
        const struct region *region = image_region(&image->base, place);
        const size_t number = (size_t)(region - image->base.regions.items);
        image->segments.items[number].pointer_format = PTR_ARM64E;
        if (!mark_chain(image, number, place - region->place, error))
            return false;
    }
    return true;
}

bool mark_chains(struct macho_image *image, zti_error *error)
{
    struct header header;
    if (!image->chains.size)
        return mark_threads(image, error);
    if (!read_header(image, &header, error))
        return false;
    const struct span starts = span_from(image->chains, header.starts);
    struct cursor offsets = {starts};
    const uint64_t count = cursor_uint(&offsets, 4);
    for (uint64_t i = 0; i < count && i < MOST_SEGMENTS; i++) {
        const uint64_t offset = cursor_uint(&offsets, 4);
        if (offset && !mark_segment(image, span_from(starts, offset), error))
            return false;
    }
    return (!offsets.overrun && count <= MOST_SEGMENTS) || bad_table(error);
}

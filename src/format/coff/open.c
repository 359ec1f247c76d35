#include "format/coff/open.h"

#include "format/coff/directives.h"
#include "format/coff/headers.h"
#include "format/coff/import_library.h"
#include "format/coff/linkage.h"
#include "format/coff/symbol_table.h"

/* A place in a linked file is found by trying each section. */
enum { MOST_LINKED_SECTIONS = 256 };

enum section_field {
    VIRTUAL_SIZE = 8,
    ADDRESS = 12,
    RAW_SIZE = 16,
    RAW_OFFSET = 20,
    RELOCATION_OFFSET = 24,
    RELOCATION_COUNT = 32,
    FLAGS = 36,
};

#define truncated(error, part)                                                                     \
    bad_input(error, "truncated PE/COFF file: " part " past its end; copy or build it again")

static bool take_relocations(struct span file, const char *header, struct coff_section *section,
                             zti_error *error)
{
    struct span table = span_from(file, load32(header + RELOCATION_OFFSET));
    uint64_t count = load16(header + RELOCATION_COUNT);
    /* The first entry then holds the count, and is itself counted. */
    if (count == UINT16_MAX && (section->flags & SECTION_MANY_RELOCATIONS) &&
        table.size >= RELOCATION_SIZE) {
        count = load32(table.data) - 1;
        table = span_from(table, RELOCATION_SIZE);
    }
    section->relocations = span_upto(table, count * RELOCATION_SIZE);
    return span_holds(table, 0, count * RELOCATION_SIZE) || truncated(error, "relocations run");
}

static bool add_section(struct coff_image *image, const char *header, zti_error *error)
{
    const struct span file = image->base.bytes;
    struct coff_section section = {short_name(header), load32(header + FLAGS),
                                   load32(header + ADDRESS)};
    const uint32_t offset = load32(header + RAW_OFFSET);
    const uint32_t raw_size = load32(header + RAW_SIZE);
    if (offset && raw_size && !span_holds(file, offset, raw_size))
        return truncated(error, "a section runs");
    struct region region = {(uint64_t)image->sections.count << SECTION_SHIFT, raw_size};
    if (image_is_object(&image->base)) {
        if (!take_relocations(file, header, &section, error))
            return false;
    } else {
        region.place = image->load_address + section.address;
        region.size = load32(header + VIRTUAL_SIZE) ? load32(header + VIRTUAL_SIZE) : raw_size;
    }
    region.bytes =
        span_upto(span_upto(span_from(file, offset), offset ? raw_size : 0), region.size);
    if (!image_is_object(&image->base) && span_is(section.name, ".text"))
        image->base.code = region;
    image->sections.items[image->sections.count++] = section;
    image->base.regions.items[image->base.regions.count++] = region;
    return true;
}

/* objcopy --only-keep-debug leaves an object its sections, without their bytes. */
static bool is_emptied_object(const struct coff_image *image)
{
    bool lacks_contents = false;
    for (size_t i = 1; i < image->sections.count; i++) {
        const uint32_t flags = image->sections.items[i].flags;
        const struct region *region = &image->base.regions.items[i];
        if (flags & (SECTION_DISCARDABLE | SECTION_REMOVED))
            continue;
        if (region->bytes.size)
            return false;
        lacks_contents |= !(flags & SECTION_WRITABLE) && (region->size || (flags & SECTION_COMDAT));
    }
    return lacks_contents;
}

/* A packer leaves room for the code that it will unpack. So does Microsoft's incremental linker. */
static bool is_packed(const struct coff_image *image)
{
    for (size_t i = 1; i < image->sections.count; i++) {
        const struct coff_section *section = &image->sections.items[i];
        const struct region *region = &image->base.regions.items[i];
        if ((section->flags & SECTION_EXECUTABLE) && (section->flags & SECTION_WRITABLE) &&
            region->bytes.size < region->size / 2 && !span_is(section->name, ".textbss"))
            return true;
    }
    return false;
}

static bool read_sections(struct coff_image *image, const struct coff_header *header,
                          zti_error *error)
{
    const size_t count = header->section_count;
    if (!span_holds(header->rest, 0, (uint64_t)count * SECTION_HEADER_SIZE))
        return truncated(error, "the table of sections runs");
    if (header->form == HEADER_LINKED && count > MOST_LINKED_SECTIONS)
        return bad_input(error, "past the limit of %d sections in a linked file",
                         MOST_LINKED_SECTIONS);
    if (!VEC_RESERVE(&image->sections, count + 1) || !VEC_RESERVE(&image->base.regions, count + 1))
        return no_memory(error);
    image->sections.items[image->sections.count++] = (struct coff_section){span_of("")};
    image->base.regions.items[image->base.regions.count++] = (struct region){.bytes = span_of("")};
    uint64_t total = 0; /* so that no reader of all the sections needs a budget of its own */
    for (size_t i = 1; i <= count; i++) {
        if (!add_section(image, header->rest.data + (i - 1) * SECTION_HEADER_SIZE, error))
            return false;
        total += (uint64_t)image->base.regions.items[i].bytes.size +
                 image->sections.items[i].relocations.size;
    }
    const bool is_object = image_is_object(&image->base);
    if (is_object ? is_emptied_object(image)
                  : image->base.code.size && !image->base.code.bytes.size)
        return separate_debug_file(error);
    if (!is_object && is_packed(image))
        return packed_file(error);
    return total <= image->base.bytes.size || damaged(error, "its sections overlap");
}

static bool read_symbols(struct coff_image *image, const struct coff_header *header,
                         zti_error *error)
{
    struct coff_symbols *table = &image->symbols;
    if (!header->symbol_offset || !header->symbol_count)
        return true;
    table->entry_size = header->form == HEADER_BIG_OBJECT ? BIG_SYMBOL_SIZE : SYMBOL_SIZE;
    const uint64_t size = (uint64_t)header->symbol_count * table->entry_size;
    if (!span_holds(image->base.bytes, header->symbol_offset, size))
        return truncated(error, "the symbols run");
    const struct span rest = span_from(image->base.bytes, header->symbol_offset + size);
    /* The strings begin with their size, and may be left out if there are none. */
    const uint32_t string_size = rest.size >= 4 ? load32(rest.data) : 0;
    if (string_size > rest.size)
        return truncated(error, "the symbols' names run");
    table->strings = span_upto(rest, string_size > 4 ? string_size : 0);
    if (table->strings.size && table->strings.data[table->strings.size - 1])
        return damaged(error, "the last of its symbols' names has no end");
    table->entries = image->base.bytes.data + header->symbol_offset;
    table->count = header->symbol_count;
    image->base.has_symtab = true;
    return coff_check_symbols(image, error);
}

/* `ld -r` keeps the mark, but then there is another source, or other contents. */
static bool is_ours(const struct coff_image *image)
{
    enum { TELLING_START = 16 };
    for (size_t i = 0; i < image->symbols.count;) {
        const struct coff_symbol symbol = coff_symbol_at(image, i);
        const struct span onward = span_upto(coff_name_onward(image, i), TELLING_START);
        const struct span name =
            span_upto(onward, onward.data ? strnlen(onward.data, onward.size) : 0);
        const bool is_mark = symbol.storage_class == CLASS_FILE && symbol.aux &&
                             span_is(short_name(symbol.aux), OUR_SOURCE_NAME);
        if (i == 0 ? !is_mark
                   : !span_contains(name, "_ZT") && !span_is(name, DIRECTIVES_SECTION) &&
                         !span_is(name, FEATURES_SYMBOL))
            return false;
        i += 1 + (size_t)symbol.aux_count;
    }
    return image->symbols.count != 0;
}

static bool identify(struct coff_image *image, const struct coff_header *header, zti_error *error)
{
    if (header->form == HEADER_ANONYMOUS)
        return bad_input(error, "an object for Microsoft's link-time code generation (/GL), and so "
                                "for Microsoft's C++ ABI, not the Itanium one");
    image->machine = coff_machine_by_number(header->machine);
    if (!image->machine && coff_other_machine(header->machine))
        return bad_input(error, "a PE/COFF file for %s; zti reads x86-64, i686 and arm64",
                         coff_other_machine(header->machine));
    if (!image->machine)
        return bad_input(error, "a PE/COFF file for machine 0x%x; zti reads x86-64, i686 and arm64",
                         header->machine);
    struct image *base = &image->base;
    coff_target_of(image->machine, &base->target);
    base->kind = header->form != HEADER_LINKED ? ZTI_MODULE_OBJECT
                 : header->is_dll              ? ZTI_MODULE_LIBRARY
                                               : ZTI_MODULE_PROGRAM;
    return true;
}

bool coff_open(struct image *base, const struct image_input *input, zti_error *error)
{
    struct coff_image *image = (struct coff_image *)base;
    struct arena *arena = input->arena;
    struct coff_header header;
    if (!coff_read_header(image->base.bytes, &header, error) || !identify(image, &header, error))
        return false;
    if (header.form == HEADER_SHORT_IMPORT)
        return coff_read_short_import(image, arena, error);
    if (header.form == HEADER_LINKED)
        return coff_read_optional_header(image, header.optional, error) &&
               read_sections(image, &header, error) && read_symbols(image, &header, error) &&
               coff_read_linkage(image, arena, error);
    if (!read_sections(image, &header, error) || !read_symbols(image, &header, error))
        return false;
    image->base.bound_count = image->symbols.count;
    image->base.ours = is_ours(image);
    return coff_read_directives(image, error) && coff_read_long_import(image, arena, error);
}

void coff_close(struct image *base)
{
    struct coff_image *image = (struct coff_image *)base;
    free(image->sections.items);
    arena_free(&image->names);
    names_free(&image->exported);
    names_free(&image->excluded);
    names_free(&image->dynamic_names);
    free(image->vtable_sections.items);
    free(image->relocations.items);
    free(image->imports.items);
    free(image->exports.items);
    free(image->import_slots.items);
    free(image->auto_imports.items);
    free(image->base_relocations.items);
}

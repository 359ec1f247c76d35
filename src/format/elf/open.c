#include "format/elf/open.h"

#include "format/elf/absent.h"
#include "format/elf/dynamic.h"
#include "format/elf/identify.h"
#include "format/elf/relocations.h"
#include "format/elf/tables.h"

#include <errno.h>

enum { MOST_SEGMENTS = 256 };

#define truncated(error) bad_input(error, "truncated ELF file: copy or build it again")

static bool read_header(struct elf_image *image, GElf_Ehdr *header, zti_error *error)
{
    if (!gelf_getehdr(image->elf, header))
        return image->base.bytes.size < sizeof(Elf64_Ehdr)
                   ? truncated(error)
                   : damaged(error, "its header is invalid");
    if (header->e_type != ET_REL && header->e_type != ET_EXEC && header->e_type != ET_DYN)
        return bad_input(error, "%s; zti reads objects, libraries and programs",
                         header->e_type == ET_CORE ? "a core dump" : "an unknown type of ELF file");
    image->base.kind = header->e_type == ET_REL   ? ZTI_MODULE_OBJECT
                       : header->e_type == ET_DYN ? ZTI_MODULE_LIBRARY
                                                  : ZTI_MODULE_PROGRAM;
    image->fixed_address = header->e_type == ET_EXEC;
    image->osabi = header->e_ident[EI_OSABI];
    image->abi_version = header->e_ident[EI_ABIVERSION];
    image->identity = (struct elf_identity){
        .machine = header->e_machine,
        .elf_class = header->e_ident[EI_CLASS] == ELFCLASS64 ? 64 : 32,
        .big_endian = header->e_ident[EI_DATA] == ELFDATA2MSB,
        .flags = header->e_flags,
    };
    image->address_mask = is_64(image) ? UINT64_MAX >> 8 : UINT32_MAX;
    image->base.address_digits = image->identity.elf_class / 4;
    if (!target_from_elf(&image->base.target, image->identity, GLIBC))
        return bad_input(error,
                         "%u-bit %s-endian ELF for machine %u, whose relocations zti does "
                         "not know; give it the output of nm instead",
                         image->identity.elf_class, image->identity.big_endian ? "big" : "little",
                         header->e_machine);
    image->machine = machine_of(image->base.target.row);
    return true;
}

static void add_notes(struct elf_image *image, struct span notes)
{
    for (size_t i = 0; i < COUNT_OF(image->notes); i++)
        if (!image->notes[i].size) {
            image->notes[i] = ready(image, notes);
            return;
        }
}

static bool add_section(struct elf_image *image, Elf_Scn *section, zti_error *error)
{
    GElf_Shdr header;
    if (!gelf_getshdr(section, &header))
        return libelf_failed(error, ZTI_BAD_INPUT, "damaged ELF file");
    const bool has_bytes = header.sh_type != SHT_NOBITS && header.sh_type != SHT_NULL;
    if (has_bytes && header.sh_size &&
        !span_holds(image->base.bytes, header.sh_offset, header.sh_size))
        return truncated(error);
    const uint64_t number = image->sections.count;
    if (is_object(image) && has_bytes && header.sh_size >> SECTION_SHIFT)
        return bad_input(error, "a section is over 4 GiB, the limit for objects");
    /* Field by field: a copy of one that was just put together would wait for each of its parts. */
    struct section *added = &image->sections.items[image->sections.count++];
    added->place =
        is_object(image) ? number << SECTION_SHIFT : header.sh_addr & image->address_mask;
    added->size = header.sh_type == SHT_NULL ? 0 : header.sh_size;
    added->bytes =
        span_upto(span_from(image->base.bytes, header.sh_offset), has_bytes ? header.sh_size : 0);
    added->type = header.sh_type;
    added->flags = (uint32_t)header.sh_flags;
    added->name = header.sh_name;
    added->link = header.sh_link;
    added->info = header.sh_info;
    added->relocations = 0;
    if (is_object(image) && added->type == SHT_NOTE)
        add_notes(image, added->bytes);
    return true;
}

static bool read_sections(struct elf_image *image, const GElf_Ehdr *header, zti_error *error)
{
    size_t count = 0;
    if (!header->e_shoff)
        return !is_object(image) || damaged(error, "an object without sections");
    /* For a table that runs past the end, libelf reports no error and no sections. */
    if (elf_getshdrnum(image->elf, &count) != 0 || count == 0)
        return truncated(error);
    if (elf_getshdrstrndx(image->elf, &image->section_names) != 0)
        return damaged(error, "its section names cannot be found");
    if (!VEC_RESERVE(&image->sections, count))
        return no_memory(error);
    for (size_t i = 0; i < count; i++)
        if (!add_section(image, elf_getscn(image->elf, i), error))
            return false;
    return true;
}

/* A separate debug file keeps every section header, and none of the loaded contents. */
static bool is_debug_file(const struct elf_image *image)
{
    bool lacks_contents = false;
    for (size_t i = 0; i < image->sections.count; i++) {
        const struct section *section = &image->sections.items[i];
        if (!(section->flags & SHF_ALLOC) || !section->size || section->type == SHT_NOTE)
            continue;
        if (section->type != SHT_NOBITS)
            return false;
        lacks_contents |= !(section->flags & SHF_WRITE);
    }
    return lacks_contents;
}

static bool add_segment(struct elf_image *image, const GElf_Phdr *header, zti_error *error)
{
    const struct span bytes =
        span_upto(span_from(image->base.bytes, header->p_offset), header->p_filesz);
    if (bytes.size < header->p_filesz &&
        (header->p_type == PT_LOAD || header->p_type == PT_DYNAMIC))
        return truncated(error);
    if (header->p_type == PT_DYNAMIC)
        image->dynamic = ready(image, bytes);
    else if (header->p_type == PT_INTERP)
        image->interpreter = ready(image, bytes);
    else if (header->p_type == PT_NOTE)
        add_notes(image, bytes);
    image->has_stack_segment |= header->p_type == PT_GNU_STACK;
    if (header->p_type != PT_LOAD)
        return true;
    if (image->segments.count == MOST_SEGMENTS)
        return bad_input(error, "more than %d loaded segments", MOST_SEGMENTS);
    const struct section segment = {
        .place = header->p_vaddr & image->address_mask,
        .size = header->p_memsz,
        .bytes = span_upto(bytes, header->p_memsz),
        .type = SHT_PROGBITS,
        .flags = SHF_ALLOC | (header->p_flags & PF_W ? SHF_WRITE : 0U),
    };
    return VEC_PUSH(&image->segments, segment) || no_memory(error);
}

static bool read_segments(struct elf_image *image, const GElf_Ehdr *header, zti_error *error)
{
    size_t count = 0;
    if (is_object(image))
        return true;
    if (elf_getphdrnum(image->elf, &count) != 0 || count < header->e_phnum)
        return truncated(error);
    for (size_t i = 0; i < count; i++) {
        GElf_Phdr segment;
        if (!gelf_getphdr(image->elf, (int)i, &segment))
            return libelf_failed(error, ZTI_BAD_INPUT, "damaged ELF file");
        if (!add_segment(image, &segment, error))
            return false;
    }
    return image->segments.count || damaged(error, "a linked file with nothing to load");
}

static bool read_symtab(struct elf_image *image, zti_error *error)
{
    const struct section *sections = image->sections.items;
    const size_t count = image->sections.count;
    size_t number = 0;
    size_t extended_number = 0;
    for (size_t i = count; i-- > 1;) {
        number = sections[i].type == SHT_SYMTAB ? i : number;
        /* Found by type, because elf_scnshndx can miss it. */
        if (sections[i].type == SHT_SYMTAB_SHNDX && sections[i].link < count &&
            sections[sections[i].link].type == SHT_SYMTAB)
            extended_number = i;
    }
    if (!number)
        return true;
    const size_t strings = sections[number].link;
    if (strings >= count || !is_string_table(ready(image, sections[strings].bytes)))
        return damaged(error, "its symbols have no valid string table");
    struct table symbols;
    struct table extended = {};
    if (!section_table(image, number, ELF_T_SYM, &symbols, error) ||
        (extended_number && !section_table(image, extended_number, ELF_T_WORD, &extended, error)))
        return false;
    if (extended_number && extended.count < symbols.count)
        return damaged(error, "its extended section numbers are cut short");
    image->symtab = (struct symbol_table){symbols.entries, symbols.count, sections[strings].bytes,
                                          extended.entries, nullptr};
    return true;
}

static bool list_regions(struct elf_image *image, zti_error *error)
{
    const struct section *parts = is_object(image) ? image->sections.items : image->segments.items;
    const size_t count = is_object(image) ? image->sections.count : image->segments.count;
    if (!VEC_RESERVE(&image->base.regions, count))
        return no_memory(error);
    for (size_t i = 0; i < count; i++)
        image->base.regions.items[i] =
            (struct region){parts[i].place, parts[i].size, parts[i].bytes};
    image->base.regions.count = count;
    return true;
}

/* libelf reads the header and its two tables without asking. Objects are read nearly whole. */
static void fetch_headers(const struct elf_image *image)
{
    const struct span bytes = image->base.bytes;
    struct cursor header = {ready(image, span_upto(bytes, sizeof(Elf64_Ehdr)))};
    header.big_endian = bytes.data[EI_DATA] == ELFDATA2MSB;
    const unsigned word = bytes.data[EI_CLASS] == ELFCLASS64 ? 8 : 4;
    cursor_bytes(&header, EI_NIDENT);
    const bool is_relocatable = cursor_uint(&header, 2) == ET_REL;
    cursor_bytes(&header, 2 + 4 + word);
    const struct span segments = span_from(bytes, cursor_uint(&header, word));
    const uint64_t sections = cursor_uint(&header, word);
    cursor_bytes(&header, 4 + 2 + 2);
    const uint64_t count = cursor_uint(&header, 2);
    ready(image, count == PN_XNUM ? segments : span_upto(segments, count * sizeof(Elf64_Phdr)));
    if (sections || is_relocatable)
        ready(image, span_from(bytes, is_relocatable ? 0 : sections));
}

bool elf_open(struct image *base, const struct image_input *input, zti_error *error)
{
    struct elf_image *image = (struct elf_image *)base;
    struct arena *arena = input->arena;
    /* elf_memory takes a pointer to non-const, and only reads through it. */
    const union {
        const char *readable;
        char *writable;
    } memory = {image->base.bytes.data};
    if (image->base.partial)
        fetch_headers(image);
    errno = 0;
    image->elf = elf_memory(memory.writable, image->base.bytes.size);
    if (!image->elf)
        return errno == ENOMEM ? no_memory(error) : truncated(error);
    GElf_Ehdr header;
    if (!read_header(image, &header, error) || !read_sections(image, &header, error))
        return false;
    if (is_debug_file(image))
        return separate_debug_file(error);
    if (!read_segments(image, &header, error) || !check_data_is_here(image, error) ||
        !list_regions(image, error) || !read_symtab(image, error) ||
        !dynamic_read(image, arena, error))
        return false;
    identify(image, arena);
    image->base.has_symtab = image->symtab.count != 0;
    image->base.dynamic_count = image->dynsym.count;
    image->base.bound_count = is_object(image) ? image->symtab.count : image->dynsym.count;
    return arena_ok(arena, error);
}

void elf_close(struct image *base)
{
    struct elf_image *image = (struct elf_image *)base;
    relocations_free(image);
    free(image->sections.items);
    free(image->segments.items);
    free(image->version_names.items);
    free(image->version_files.items);
    arena_free(&image->arena);
    elf_end(image->elf);
}

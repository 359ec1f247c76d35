#include "format/elf/image.h"

#include "format/elf/dynamic.h"
#include "format/elf/relocations.h"
#include "format/elf/tables.h"

#include <errno.h>

enum { MOST_SEGMENTS = 256 };

#define truncated(error) bad_input(error, "truncated ELF file: copy or build it again")

static bool read_header(struct image *image, GElf_Ehdr *header, zti_error *error)
{
    if (!gelf_getehdr(image->elf, header))
        return image->bytes.size < sizeof(Elf64_Ehdr) ? truncated(error)
                                                      : damaged(error, "its header is invalid");
    if (header->e_type != ET_REL && header->e_type != ET_EXEC && header->e_type != ET_DYN)
        return bad_input(error, "%s; zti reads objects, libraries and programs",
                         header->e_type == ET_CORE ? "a core dump" : "an unknown type of ELF file");
    image->kind = header->e_type == ET_REL   ? ZTI_MODULE_OBJECT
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
    image->address_mask = image_is_64(image) ? UINT64_MAX >> 8 : UINT32_MAX;
    zti_target target;
    if (!target_from_elf(&target, image->identity, GLIBC))
        return bad_input(error,
                         "%u-bit %s-endian ELF for machine %u, whose relocations zti does "
                         "not know; give it the output of nm instead",
                         image->identity.elf_class, image->identity.big_endian ? "big" : "little",
                         header->e_machine);
    image->architecture = target.architecture;
    return true;
}

static void add_notes(struct image *image, struct span notes)
{
    for (size_t i = 0; i < COUNT_OF(image->notes); i++)
        if (!image->notes[i].size) {
            image->notes[i] = notes;
            return;
        }
}

static bool add_section(struct image *image, Elf_Scn *section, zti_error *error)
{
    GElf_Shdr header;
    if (!gelf_getshdr(section, &header))
        return libelf_failed(error, ZTI_BAD_INPUT, "damaged ELF file");
    const bool has_bytes = header.sh_type != SHT_NOBITS && header.sh_type != SHT_NULL;
    if (has_bytes && header.sh_size && !span_holds(image->bytes, header.sh_offset, header.sh_size))
        return truncated(error);
    const uint64_t number = image->sections.count;
    const bool is_object = image_is_object(image);
    if (is_object && has_bytes && header.sh_size >> SECTION_SHIFT)
        return bad_input(error, "a section is over 4 GiB, the limit for objects");
    const struct region region = {
        .place = is_object ? number << SECTION_SHIFT : header.sh_addr & image->address_mask,
        .size = header.sh_type == SHT_NULL ? 0 : header.sh_size,
        .bytes =
            span_upto(span_from(image->bytes, header.sh_offset), has_bytes ? header.sh_size : 0),
        .type = header.sh_type,
        .flags = (uint32_t)header.sh_flags,
        .name = header.sh_name,
        .link = header.sh_link,
        .info = header.sh_info,
    };
    if (is_object && region.type == SHT_NOTE)
        add_notes(image, region.bytes);
    image->sections.items[image->sections.count++] = region;
    return true;
}

static bool read_sections(struct image *image, const GElf_Ehdr *header, zti_error *error)
{
    size_t count = 0;
    if (!header->e_shoff)
        return !image_is_object(image) || damaged(error, "an object without sections");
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
static bool is_debug_file(const struct image *image)
{
    bool lacks_contents = false;
    for (size_t i = 0; i < image->sections.count; i++) {
        const struct region *section = &image->sections.items[i];
        if (!(section->flags & SHF_ALLOC) || !section->size || section->type == SHT_NOTE)
            continue;
        if (section->type != SHT_NOBITS)
            return false;
        lacks_contents |= !(section->flags & SHF_WRITE);
    }
    return lacks_contents;
}

static bool add_segment(struct image *image, const GElf_Phdr *header, zti_error *error)
{
    const struct span bytes =
        span_upto(span_from(image->bytes, header->p_offset), header->p_filesz);
    if (bytes.size < header->p_filesz &&
        (header->p_type == PT_LOAD || header->p_type == PT_DYNAMIC))
        return truncated(error);
    if (header->p_type == PT_DYNAMIC)
        image->dynamic = bytes;
    else if (header->p_type == PT_INTERP)
        image->interpreter = bytes;
    else if (header->p_type == PT_NOTE)
        add_notes(image, bytes);
    if (header->p_type != PT_LOAD)
        return true;
    if (image->segments.count == MOST_SEGMENTS)
        return bad_input(error, "more than %d loaded segments", MOST_SEGMENTS);
    const struct region segment = {
        .place = header->p_vaddr & image->address_mask,
        .size = header->p_memsz,
        .bytes = span_upto(bytes, header->p_memsz),
        .type = SHT_PROGBITS,
        .flags = SHF_ALLOC | (header->p_flags & PF_W ? SHF_WRITE : 0U),
    };
    return VEC_PUSH(&image->segments, segment) || no_memory(error);
}

static bool read_segments(struct image *image, const GElf_Ehdr *header, zti_error *error)
{
    size_t count = 0;
    if (image_is_object(image))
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

static bool read_symtab(struct image *image, zti_error *error)
{
    const struct region *sections = image->sections.items;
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
    if (strings >= count || !is_string_table(sections[strings].bytes))
        return damaged(error, "its symbols have no valid string table");
    struct table symbols;
    struct table extended = {0};
    if (!section_table(image, number, ELF_T_SYM, &symbols, error) ||
        (extended_number && !section_table(image, extended_number, ELF_T_WORD, &extended, error)))
        return false;
    if (extended_number && extended.count < symbols.count)
        return damaged(error, "its extended section numbers are cut short");
    image->symtab = (struct symbol_table){symbols.entries, symbols.count, sections[strings].bytes,
                                          extended.entries, NULL};
    return true;
}

bool image_open(struct image *image, struct span bytes, zti_error *error)
{
    *image = (struct image){.bytes = bytes};
    /* elf_memory takes a pointer to non-const, and only reads through it. */
    const union {
        const char *readable;
        char *writable;
    } memory = {bytes.data};
    elf_version(EV_CURRENT);
    errno = 0;
    image->elf = elf_memory(memory.writable, bytes.size);
    if (!image->elf)
        return errno == ENOMEM ? no_memory(error) : truncated(error);
    GElf_Ehdr header;
    const bool opened =
        read_header(image, &header, error) && read_sections(image, &header, error) &&
        (!is_debug_file(image) ||
         bad_input(error,
                   "a separate debug file, which holds no data; use the file it belongs to")) &&
        read_segments(image, &header, error) && read_symtab(image, error) &&
        dynamic_read(image, error);
    if (!opened)
        image_close(image);
    return opened;
}

void image_close(struct image *image)
{
    relocations_free(image);
    free(image->sections.items);
    free(image->segments.items);
    free(image->needed.items);
    free(image->defined_versions.items);
    free(image->version_names.items);
    elf_end(image->elf);
    *image = (struct image){0};
}

bool is_foreign_elf(struct span start, const zti_target *target)
{
    const char *header = start.data;
    if (start.size < offsetof(Elf32_Ehdr, e_version) || !span_starts(start, ELFMAG))
        return false;
    const bool big_endian = header[EI_DATA] == ELFDATA2MSB;
    const uint64_t machine = load_uint(header + offsetof(Elf32_Ehdr, e_machine), 2, big_endian);
    return big_endian != target->row->big_endian ||
           (header[EI_CLASS] == ELFCLASS64) != (target->architecture->elf_class == 64) ||
           (machine == EM_SPARC32PLUS ? EM_SPARC : machine) != target->architecture->machine;
}

const struct region *image_region(const struct image *image, uint64_t place)
{
    const bool is_object = image_is_object(image);
    const struct region *regions = is_object ? image->sections.items : image->segments.items;
    const size_t count = is_object ? image->sections.count : image->segments.count;
    const uint64_t first = is_object ? place >> SECTION_SHIFT : 0;
    for (uint64_t i = first; i < count && (i == first || !is_object); i++)
        if (place - regions[i].place < regions[i].size)
            return &regions[i];
    return NULL;
}

struct span image_bytes(const struct image *image, uint64_t place)
{
    const struct region *region = image_region(image, place);
    return region ? span_from(region->bytes, place - region->place) : span_of("");
}

bool image_uint(const struct image *image, uint64_t place, unsigned size, uint64_t *value)
{
    const struct region *region = image_region(image, place);
    if (!region || region->size - (place - region->place) < size)
        return false;
    const struct span bytes = span_from(region->bytes, place - region->place);
    char padded[sizeof *value] = {0};
    if (bytes.size < size)
        memcpy(padded, bytes.data, bytes.size);
    *value = load_uint(bytes.size < size ? padded : bytes.data, size, image->identity.big_endian);
    return true;
}

const char *image_section_name(const struct image *image, const struct region *section)
{
    const struct span names = image->section_names < image->sections.count
                                  ? image->sections.items[image->section_names].bytes
                                  : span_of("");
    return is_string_table(names) && section->name < names.size ? names.data + section->name : "";
}

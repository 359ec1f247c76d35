#include "format/elf/relocations.h"

#include "format/elf/dynamic.h"
#include "format/elf/packed.h"
#include "format/elf/tables.h"

enum { SECTION_CREL = 0x40000014, MOST_WORDS_FOR_AN_ENTRY = 8 };

enum encoding { REL, RELA, ANDROID_REL, ANDROID_RELA, CREL };

/* The words that a table is likely to relocate: those of its section, or the writable ones. */
static struct word_map plan_map(const struct elf_image *image, const struct relocation_table *table)
{
    struct word_map map = {table->base, .shift = (unsigned)__builtin_ctz(word_size(image))};
    uint64_t size = is_object(image) ? image_room(&image->base, table->base) : 0;
    for (size_t i = 0; i < image->segments.count; i++) {
        const struct section *segment = &image->segments.items[i];
        if (!(segment->flags & SHF_WRITE))
            continue;
        map.place = size ? map.place : segment->place >> map.shift << map.shift;
        size = segment->place + segment->bytes.size - map.place;
    }
    const uint64_t most = (uint64_t)table->count * MOST_WORDS_FOR_AN_ENTRY;
    map.count = (size_t)(size >> map.shift < most ? size >> map.shift : most);
    return map;
}

static bool map_entries(struct elf_image *image, struct relocation_table *table, zti_error *error)
{
    struct word_map map = plan_map(image, table);
    map.entries = arena_array(&image->arena, map.count, sizeof *map.entries);
    if (!map.entries || table->count >= UINT32_MAX)
        return no_memory(error);
    memset(map.entries, 0, map.count * sizeof *map.entries);
    const struct relocation_table view = *table; /* so that its fields stay in registers */
    size_t first_symbolic = view.count;
    size_t unmapped = 0;
    for (size_t i = 0; i < view.count; i++) {
        const struct relocation relocation = relocation_at(&view, i);
        const uint64_t word = word_number(&map, relocation.place);
        if (relocation.symbol && i < first_symbolic)
            first_symbolic = i;
        if (word >= map.count)
            unmapped++;
        else if (relocation.type && !map.entries[word])
            map.entries[word] = (uint32_t)i + 1;
    }
    table->first_symbolic = first_symbolic;
    table->map = map;
    table->unmapped = unmapped;
    return index_allocate(&table->rest, unmapped) || no_memory(error);
}

/* `section` is 0 for a table of the dynamic section. */
static bool read_entries(const struct elf_image *image, struct relocation_table *table,
                         enum encoding encoding, struct span bytes, size_t section,
                         zti_error *error)
{
    if (encoding == CREL)
        return unpack_crel(table, bytes, error);
    if (encoding == ANDROID_REL || encoding == ANDROID_RELA)
        return unpack_android(image, table, bytes, encoding == ANDROID_RELA, error);
    const Elf_Type type = encoding == RELA ? ELF_T_RELA : ELF_T_REL;
    struct table entries;
    if (!(section ? section_table(image, section, type, &entries, error)
                  : span_table(image, bytes, type, &entries, error)))
        return false;
    table->entries = entries.entries;
    table->count = entries.count;
    table->has_addends = encoding == RELA;
    table->words = encoding == RELA ? 3 : 2;
    table->format = info_format_of(image->identity);
    return true;
}

static bool add_table(struct elf_image *image, enum encoding encoding, struct span bytes,
                      size_t section, zti_error *error)
{
    const struct relocation_table empty = {
        .base = section ? (uint64_t)image->sections.items[section].info << SECTION_SHIFT : 0,
        .mask = section ? UINT32_MAX : image->address_mask,
    };
    if (!VEC_PUSH(&image->tables, empty))
        return no_memory(error);
    struct relocation_table *table = &image->tables.items[image->tables.count - 1];
    return read_entries(image, table, encoding, ready(image, bytes), section, error) &&
           map_entries(image, table, error);
}

static bool load_from_sections(struct elf_image *image, zti_error *error)
{
    uint64_t total = 0;
    for (size_t i = 1; i < image->sections.count; i++) {
        const struct section *section = &image->sections.items[i];
        if (section->type != SHT_REL && section->type != SHT_RELA && section->type != SECTION_CREL)
            continue;
        total += section->size;
        if (section->info >= image->sections.count || total > image->base.bytes.size)
            return damaged(error, "its relocation sections are inconsistent");
        struct section *relocated = &image->sections.items[section->info];
        if (!(relocated->flags & SHF_ALLOC) || (relocated->flags & SHF_EXECINSTR))
            continue;
        if (relocated->relocations)
            return bad_input(error,
                             "a section has two tables of relocations, which zti cannot read");
        const enum encoding encoding = section->type == SHT_REL    ? REL
                                       : section->type == SHT_RELA ? RELA
                                                                   : CREL;
        if (!add_table(image, encoding, section->bytes, i, error))
            return false;
        relocated->relocations = (uint32_t)image->tables.count;
    }
    return true;
}

static bool load_from_dynamic(struct elf_image *image, zti_error *error)
{
    static const struct {
        enum encoding encoding;
        int64_t address_tag, size_tag;
    } kinds[] = {
        {RELA, DT_RELA, DT_RELASZ},
        {REL, DT_REL, DT_RELSZ},
        {ANDROID_REL, 0x6000000f, 0x60000010},
        {ANDROID_RELA, 0x60000011, 0x60000012},
        {CREL, 0x40000026, DT_NULL}, /* it states its own length */
    };
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        uint64_t address = 0;
        uint64_t size = 0;
        if (!dynamic_find(image, kinds[i].address_tag, &address))
            continue;
        const struct span bytes = image_rest(&image->base, address & image->address_mask);
        if (!dynamic_find(image, kinds[i].size_tag, &size))
            size = kinds[i].encoding == CREL ? bytes.size : UINT64_MAX;
        if (size > bytes.size)
            return damaged(error, "its relocations run past their segment");
        if (size && !add_table(image, kinds[i].encoding, span_upto(bytes, size), 0, error))
            return false;
    }
    return true;
}

bool elf_load_relocations(struct image *base, zti_error *error)
{
    struct elf_image *image = (struct elf_image *)base;
    return is_object(image) ? load_from_sections(image, error) : load_from_dynamic(image, error);
}

bool elf_load_calls(struct image *base, zti_error *error)
{
    struct elf_image *image = (struct elf_image *)base;
    uint64_t address = 0;
    uint64_t size = 0;
    uint64_t kind = 0;
    if (!image->machine->relocations.call || !dynamic_find(image, DT_JMPREL, &address) ||
        !dynamic_find(image, DT_PLTRELSZ, &size) || !dynamic_find(image, DT_PLTREL, &kind))
        return true;
    const struct span bytes = image_bytes(base, address & image->address_mask, size);
    return !bytes.size || (kind != DT_REL && kind != DT_RELA) ||
           add_table(image, kind == DT_REL ? REL : RELA, bytes, 0, error);
}

void relocations_free(struct elf_image *image)
{
    for (size_t i = 0; i < image->tables.count; i++) {
        free(image->tables.items[i].unpacked);
        free(image->tables.items[i].rest.slots);
    }
    free(image->tables.items);
}

static size_t probe_rest(const struct relocation_table *table, uint64_t place, struct probe *probe)
{
    *probe = index_probe(hash_number(place));
    for (uint32_t i = 0; index_next(&table->rest, probe, &i);)
        if (relocation_place(table, i) == place)
            return i;
    return SIZE_MAX;
}

static void index_rest(struct relocation_table *table)
{
    table->has_index = true;
    index_clear(&table->rest, table->unmapped);
    for (size_t i = 0; table->unmapped && i < table->count; i++) {
        const struct relocation relocation = relocation_at(table, i);
        struct probe probe;
        if (word_number(&table->map, relocation.place) >= table->map.count && relocation.type &&
            probe_rest(table, relocation.place, &probe) == SIZE_MAX)
            index_put(&table->rest, probe, i);
    }
}

static size_t find_unmapped(struct relocation_table *table, uint64_t place)
{
    struct probe probe;
    if (!table->has_index)
        index_rest(table);
    return probe_rest(table, place, &probe);
}

static bool find_in(struct relocation_table *table, uint64_t place, struct relocation *found)
{
    const uint64_t word = word_number(&table->map, place);
    const size_t index = word < table->map.count ? (size_t)table->map.entries[word] - 1
                                                 : find_unmapped(table, place);
    if (index != SIZE_MAX)
        *found = relocation_at(table, index);
    return index != SIZE_MAX;
}

bool relocation_find(const struct elf_image *image, uint64_t place, struct relocation *found)
{
    if (is_object(image)) {
        const struct section *section = image_region(&image->base, place)
                                            ? &image->sections.items[place >> SECTION_SHIFT]
                                            : nullptr;
        return section && section->relocations &&
               find_in(&image->tables.items[section->relocations - 1], place, found);
    }
    for (size_t i = 0; i < image->tables.count; i++)
        if (find_in(&image->tables.items[i], place, found))
            return true;
    return false;
}

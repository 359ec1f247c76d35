#include "format/elf/relocations.h"

#include "format/elf/dynamic.h"
#include "format/elf/packed.h"
#include "format/elf/tables.h"

enum { SECTION_CREL = 0x40000014, STRIDE = 8, MOST_STRIDES = 32 };

enum encoding { REL, RELA, ANDROID_REL, ANDROID_RELA, CREL };

static bool measure_sorted(struct relocation_table *table, zti_error *error)
{
    const struct relocation_table view = *table; /* so that its fields stay in registers */
    size_t sorted = 0;
    size_t relative = 0;
    for (uint64_t lowest = 0; sorted < view.count; sorted++) {
        const struct relocation relocation = relocation_at(&view, sorted);
        if (relocation.place < lowest || !relocation.type)
            break;
        lowest = relocation.place + 1;
        if (!relocation.symbol && relative == sorted)
            relative++;
    }
    table->sorted = sorted;
    table->first_symbolic = relative;
    return index_allocate(&table->rest, table->count - sorted) || no_memory(error);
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
           measure_sorted(table, error);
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

/* Questions tend to come in order of place, so the search starts just past the last answer. */
size_t sorted_relocation_at(struct relocation_table *table, uint64_t place)
{
    if (!table->sorted || place > relocation_place(table, table->sorted - 1))
        return SIZE_MAX;
    size_t low = relocation_place(table, table->last_found) <= place ? table->last_found : 0;
    size_t left = table->sorted - low;
    if (left > 2 && relocation_place(table, low + 2) > place)
        left = 2;
    /* Strides run ahead of memory, where each step of a bisection would wait for it. */
    for (int i = 0; i < MOST_STRIDES && left > STRIDE; i++) {
        if (relocation_place(table, low + STRIDE) > place) {
            left = STRIDE;
            break;
        }
        low += STRIDE;
        left -= STRIDE;
    }
    for (; left > 1; left -= left / 2)
        low += relocation_place(table, low + left / 2) <= place ? left / 2 : 0;
    table->last_found = low;
    return relocation_place(table, low) == place ? low : SIZE_MAX;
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
    index_clear(&table->rest, table->count - table->sorted);
    for (size_t i = table->sorted; i < table->count; i++) {
        const struct relocation relocation = relocation_at(table, i);
        struct probe probe;
        if (relocation.type && probe_rest(table, relocation.place, &probe) == SIZE_MAX)
            index_put(&table->rest, probe, i);
    }
}

static size_t find_unsorted(struct relocation_table *table, uint64_t place)
{
    struct probe probe;
    if (!table->has_index)
        index_rest(table);
    return probe_rest(table, place, &probe);
}

static bool find_in(struct relocation_table *table, uint64_t place, struct relocation *found)
{
    size_t index = sorted_relocation_at(table, place);
    if (index == SIZE_MAX)
        index = find_unsorted(table, place);
    if (index != SIZE_MAX)
        *found = relocation_at(table, index);
    return index != SIZE_MAX;
}

bool relocation_find(const struct elf_image *image, uint64_t place, struct relocation *found)
{
    if (is_object(image)) {
        const struct section *section = image_region(&image->base, place)
                                            ? &image->sections.items[place >> SECTION_SHIFT]
                                            : NULL;
        return section && section->relocations &&
               find_in(&image->tables.items[section->relocations - 1], place, found);
    }
    for (size_t i = 0; i < image->tables.count; i++)
        if (find_in(&image->tables.items[i], place, found))
            return true;
    return false;
}

#include "format/elf/relocations.h"

#include "format/elf/dynamic.h"
#include "format/elf/packed.h"
#include "format/elf/tables.h"

enum {
    MILESTONE = 32,
    STRIDE = 4,
    NEARBY = 8,
    FIRST_WINDOW = 16 << 10,
    WINDOW_GROWTH = 16,
    SECTION_CREL = 0x40000014
};

enum encoding { REL, RELA, ANDROID_REL, ANDROID_RELA, CREL };

/* `view` is a copy of the table, so that its fields can be constants or stay in registers. */
static inline __attribute__((always_inline)) void measure_sorted(struct relocation_table *table,
                                                                 const struct relocation_table view)
{
    size_t sorted = 0;
    size_t relative = 0;
    uint64_t *milestones = table->milestones.items;
    for (uint64_t lowest = 0; sorted < view.count; sorted++) {
        const struct relocation relocation = relocation_at(&view, sorted);
        if (relocation.place < lowest || !relocation.type)
            break;
        lowest = relocation.place + 1;
        if (!relocation.symbol && relative == sorted)
            relative++;
        if (sorted % MILESTONE == 0)
            milestones[sorted / MILESTONE] = relocation.place;
    }
    table->sorted = sorted;
    table->first_symbolic = relative;
    table->milestones.count = (sorted + MILESTONE - 1) / MILESTONE;
}

static bool build_index(struct relocation_table *table, zti_error *error)
{
    if (!VEC_RESERVE(&table->milestones, table->count / MILESTONE + 1))
        return no_memory(error);
    /* Spelling out the commonest format lets the compiler make a loop just for it. */
    const struct relocation_table rela64 = {table->entries, table->count, 3,          INFO_64,
                                            true,           table->base,  table->mask};
    const bool is_rela64 = table->format == INFO_64 && table->has_addends;
    if (is_rela64)
        measure_sorted(table, rela64);
    else
        measure_sorted(table, *table);
    return index_allocate(&table->rest, table->count - table->sorted) || no_memory(error);
}

/* `section` is 0 for a table of the dynamic section. */
static bool read_entries(const struct image *image, struct relocation_table *table,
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

static bool add_table(struct image *image, enum encoding encoding, struct span bytes,
                      size_t section, zti_error *error)
{
    const struct relocation_table empty = {
        .base = section ? (uint64_t)image->sections.items[section].info << SECTION_SHIFT : 0,
        .mask = section ? UINT32_MAX : image->address_mask,
    };
    if (!VEC_PUSH(&image->tables, empty))
        return no_memory(error);
    struct relocation_table *table = &image->tables.items[image->tables.count - 1];
    return read_entries(image, table, encoding, bytes, section, error) && build_index(table, error);
}

static bool load_from_sections(struct image *image, zti_error *error)
{
    uint64_t total = 0;
    for (size_t i = 1; i < image->sections.count; i++) {
        const struct region *section = &image->sections.items[i];
        if (section->type != SHT_REL && section->type != SHT_RELA && section->type != SECTION_CREL)
            continue;
        total += section->size;
        if (section->info >= image->sections.count || total > image->bytes.size)
            return damaged(error, "its relocation sections are inconsistent");
        struct region *relocated = &image->sections.items[section->info];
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

static bool load_from_dynamic(struct image *image, zti_error *error)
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
        const struct span bytes = image_bytes(image, address & image->address_mask);
        if (!dynamic_find(image, kinds[i].size_tag, &size))
            size = kinds[i].encoding == CREL ? bytes.size : UINT64_MAX;
        if (size > bytes.size)
            return damaged(error, "its relocations run past their segment");
        if (size && !add_table(image, kinds[i].encoding, span_upto(bytes, size), 0, error))
            return false;
    }
    return true;
}

bool relocations_load(struct image *image, zti_error *error)
{
    return image_is_object(image) ? load_from_sections(image, error)
                                  : load_from_dynamic(image, error);
}

void relocations_free(struct image *image)
{
    for (size_t i = 0; i < image->tables.count; i++) {
        free(image->tables.items[i].unpacked);
        free(image->tables.items[i].milestones.items);
        free(image->tables.items[i].rest.slots);
    }
    free(image->tables.items);
}

static size_t find_sorted(struct relocation_table *table, uint64_t place)
{
    const uint64_t *milestones = table->milestones.items;
    size_t low = table->last_found / MILESTONE;
    size_t left = table->milestones.count - low < NEARBY ? table->milestones.count - low : NEARBY;
    if (!left || place < milestones[low] ||
        (left == NEARBY && place >= milestones[low + left - 1])) {
        low = 0;
        left = table->milestones.count;
    }
    for (; left > 1; left -= left / 2)
        low += milestones[low + left / 2] <= place ? left / 2 : 0;
    low *= MILESTONE;
    left = table->sorted - low < MILESTONE ? table->sorted - low : MILESTONE;
    /* Counting, unlike halving, does not wait for one entry before it fetches the next. */
    for (size_t stride = STRIDE; stride; stride /= STRIDE) {
        size_t passed = 0;
        for (size_t i = stride; i < left; i += stride)
            passed += relocation_place(table, low + i) <= place ? stride : 0;
        low += passed;
        left = left - passed < stride ? left - passed : stride;
    }
    table->last_found = low;
    return left && relocation_place(table, low) == place ? low : SIZE_MAX;
}

static size_t probe_rest(const struct relocation_table *table, uint64_t place, struct probe *probe)
{
    *probe = index_probe(hash_number(place));
    for (uint32_t i = 0; index_next(&table->rest, probe, &i);)
        if (relocation_place(table, i) == place)
            return i;
    return SIZE_MAX;
}

static bool in_window(const struct relocation_table *table, uint64_t place)
{
    return place - table->window_start < table->window_size;
}

static void widen_window(struct relocation_table *table, uint64_t place)
{
    const bool is_wide = table->window_size > FIRST_WINDOW;
    table->window_size = is_wide              ? UINT64_MAX
                         : table->window_size ? table->window_size * WINDOW_GROWTH
                                              : FIRST_WINDOW;
    table->window_start = is_wide ? 0 : place - table->window_size / 2;
    size_t count = 0;
    for (size_t i = table->sorted; i < table->count; i++)
        count += in_window(table, relocation_place(table, i));
    index_clear(&table->rest, count);
    for (size_t i = table->sorted; i < table->count; i++) {
        struct probe probe;
        /* The count is checked again because a mapped file can change under us. */
        if (in_window(table, relocation_place(table, i)) && relocation_at(table, i).type &&
            table->rest.count < count &&
            probe_rest(table, relocation_place(table, i), &probe) == SIZE_MAX)
            index_put(&table->rest, probe, i);
    }
}

static size_t find_unsorted(struct relocation_table *table, uint64_t place)
{
    struct probe probe;
    if (!in_window(table, place) && table->window_size != UINT64_MAX)
        widen_window(table, place);
    return probe_rest(table, place, &probe);
}

static bool find_in(struct relocation_table *table, uint64_t place, struct relocation *found)
{
    size_t index = find_sorted(table, place);
    if (index == SIZE_MAX)
        index = find_unsorted(table, place);
    if (index != SIZE_MAX)
        *found = relocation_at(table, index);
    return index != SIZE_MAX;
}

bool relocation_find(const struct image *image, uint64_t place, struct relocation *found)
{
    if (image_is_object(image)) {
        const struct region *section = image_region(image, place);
        return section && section->relocations &&
               find_in(&image->tables.items[section->relocations - 1], place, found);
    }
    for (size_t i = 0; i < image->tables.count; i++)
        if (find_in(&image->tables.items[i], place, found))
            return true;
    return false;
}

#include "format/elf/pointers.h"

#include "format/elf/relocations.h"
#include "format/elf/symbols.h"

enum { LOOKAHEAD = 16 };

static struct pointer address(const struct elf_image *image, uint64_t value)
{
    if (is_object(image) || !value)
        return (struct pointer){POINTER_NUMBER, .number = (int64_t)value};
    return (struct pointer){POINTER_ADDRESS, true, .place = value & image->address_mask};
}

static struct pointer unrelocated(const struct elf_image *image, uint64_t word)
{
    /* A signed pointer keeps its schema in the upper half, and the address in the lower. */
    if (image->has_signed_relr)
        return address(image, word & UINT32_MAX);
    /* RELR only adds the load address, so the word is the answer and its table need not be read. */
    if (image->fixed_address || image->has_relr)
        return address(image, word);
    return (struct pointer){POINTER_NUMBER, .number = (int64_t)word};
}

static struct pointer to_symbol(const struct elf_image *image, uint32_t index, int64_t addend)
{
    const struct elf_symbol symbol = symbol_at(image, bound_symbols(image), index);
    const uint64_t place = symbol_place(image, &symbol) + (uint64_t)addend;
    return (struct pointer){
        .kind = symbol.type == STT_SECTION ? POINTER_ADDRESS : POINTER_SYMBOL,
        .has_place = symbol.defined,
        .interposable = symbol.binding != STB_LOCAL && symbol.visibility == STV_DEFAULT &&
                        !is_object(image) &&
                        (!image->base.linkage.symbolic || symbol.binding == STB_GNU_UNIQUE),
        .symbol = index,
        .number = addend,
        .place = is_object(image) ? place : place & image->address_mask,
    };
}

static struct pointer relocated(const struct elf_image *image, const struct relocation *relocation)
{
    const struct machine *machine = image->machine;
    const struct relocation_roles *roles = &machine->relocations;
    const uint32_t type = relocation->type;
    const bool is_relative = type == roles->relative || type == roles->also_relative;
    const bool is_absolute = type == roles->absolute || type == roles->also_absolute ||
                             type == roles->got || type == roles->call;
    if (type && type == roles->copy)
        return (struct pointer){POINTER_COPY};
    if (!type || !(is_relative || is_absolute) ||
        (relocation->symbol && relocation->symbol >= bound_symbols(image)->count))
        return (struct pointer){POINTER_UNKNOWN, .number = type};

    /* Until it is bound, such a word leads back to the stub. */
    if (type == roles->call && relocation->symbol)
        return to_symbol(image, relocation->symbol, 0);

    /* Beside an r_addend, GNU ld often fills in the word too, and it must not be added. */
    const bool word_only = !relocation->has_addend || (is_relative && machine->relative_in_place);
    const bool word_too =
        machine->word_adds_to_rela && (is_object(image) || (is_relative && !relocation->addend));
    uint64_t word = 0;
    if ((word_only || word_too) &&
        !image_uint(&image->base, relocation->place, machine->pointer_size, &word))
        return (struct pointer){POINTER_OUTSIDE};
    const uint64_t sum = word + (word_only ? 0 : (uint64_t)relocation->addend);
    if (is_relative || !relocation->symbol)
        return address(image, sum);
    return to_symbol(image, relocation->symbol, sign_extend(sum, machine->pointer_size));
}

struct pointer elf_pointer_at(const struct image *base, uint64_t place)
{
    const struct elf_image *image = as_elf(base);
    struct relocation relocation;
    uint64_t word = 0;
    if (relocation_find(image, place, &relocation))
        return relocated(image, &relocation);
    if (image_uint(&image->base, place, word_size(image), &word))
        return unrelocated(image, word);
    return (struct pointer){POINTER_OUTSIDE};
}

struct pointer elf_distance_at(const struct image *base, uint64_t place)
{
    enum { SIZE = 4 };
    const struct elf_image *image = as_elf(base);
    const struct relocation_roles *roles = &image->machine->relocations;
    struct relocation relocation;
    uint64_t word = 0;
    if (!image_uint(base, place, SIZE, &word))
        return (struct pointer){POINTER_OUTSIDE};
    if (!relocation_find(image, place, &relocation))
        return (struct pointer){POINTER_NUMBER, .number = (int64_t)word};
    for (size_t i = 0; i < COUNT_OF(roles->distances); i++)
        if (relocation.type == roles->distances[i] && relocation.symbol < image->symtab.count)
            return to_symbol(image, relocation.symbol,
                             relocation.has_addend ? relocation.addend : sign_extend(word, SIZE));
    return (struct pointer){POINTER_UNKNOWN, .number = relocation.type};
}

/* Where a relocation leads, if its addend alone shows that, as it does for most; else 0. */
static uint64_t plain_target(const struct elf_image *image, const struct relocation *relocation)
{
    const struct machine *machine = image->machine;
    return relocation->type == machine->relocations.relative && !relocation->symbol &&
                   !machine->relative_in_place
               ? (uint64_t)relocation->addend & image->address_mask
               : 0;
}

size_t elf_addresses_from(const struct image *base, uint64_t place, struct section_extent section,
                          uint64_t *targets, size_t most)
{
    const struct elf_image *image = as_elf(base);
    if (!image->tables.count || is_object(image))
        return 0;
    const struct relocation_table table = image->tables.items[0];
    const uint64_t first = word_number(&table.map, place);
    size_t count = 0;
    for (; count < most && first + count < table.map.count && table.map.entries[first + count];
         count++) {
        const struct relocation relocation =
            relocation_at(&table, table.map.entries[first + count] - 1);
        targets[count] = plain_target(image, &relocation);
        if (!targets[count] || targets[count] - section.place >= section.size)
            break;
    }
    return count;
}

/* The first entry from `i` on that the search may want. Most have no symbol, and lead elsewhere. */
static size_t next_of_interest(const struct elf_image *image, const struct relocation_table *table,
                               const struct pointer_search *search, size_t i)
{
    if (search->low >= search->high)
        return i < table->first_symbolic ? table->first_symbolic : i;
    if (!table->has_addends || image->machine->relative_in_place ||
        image->machine->word_adds_to_rela)
        return i;
    for (; i < table->first_symbolic; i++) {
        const uint64_t target = relocation_word(table, i, 2) & image->address_mask;
        if (target - search->low < search->high - search->low)
            break;
    }
    return i;
}

static bool search_table(const struct elf_image *image, const struct relocation_table *whole,
                         const struct pointer_search *search)
{
    const struct relocation_table table = *whole; /* so that its fields stay in registers */
    for (size_t i = 0; (i = next_of_interest(image, &table, search, i)) < table.count; i++) {
        const struct relocation relocation = relocation_at(&table, i);
        if (i + LOOKAHEAD < table.count)
            expect_symbol(image, relocation_at(&table, i + LOOKAHEAD).symbol);
        if (search->low >= search->high && !search_marks(search, relocation.symbol))
            continue;
        const struct pointer pointer = relocated(image, &relocation);
        if (search_wants(search, &pointer) &&
            !search->visit(search->context, relocation.place, &pointer))
            return false;
    }
    return true;
}

static bool search_words(const struct elf_image *image, const struct section *region,
                         const struct pointer_search *search)
{
    const unsigned size = word_size(image);
    const unsigned step = size < image->base.target.row->model.most_alignment
                              ? size
                              : image->base.target.row->model.most_alignment;
    ready(image, region->bytes);
    for (size_t at = (size_t)(-region->place % step); at + size <= region->bytes.size; at += step) {
        const uint64_t word = load_uint(region->bytes.data + at, size, image->identity.big_endian);
        const struct pointer pointer = unrelocated(image, word);
        struct relocation relocation;
        if (search_wants(search, &pointer) &&
            !relocation_find(image, region->place + at, &relocation) &&
            !search->visit(search->context, region->place + at, &pointer))
            return false;
    }
    return true;
}

/* Where a pointer needs no entry in a table, only the words themselves can show it. */
static bool search_data(const struct elf_image *image, const struct pointer_search *search)
{
    bool has_sections = false;
    bool has_rodata = false;
    for (size_t i = 0; i < image->sections.count; i++) {
        const struct section *section = &image->sections.items[i];
        has_sections |= (section->flags & SHF_ALLOC) != 0;
        has_rodata |= section->type == SHT_PROGBITS &&
                      (section->flags & (SHF_ALLOC | SHF_WRITE | SHF_EXECINSTR)) == SHF_ALLOC;
    }
    const struct section *regions = has_sections ? image->sections.items : image->segments.items;
    const size_t count = has_sections ? image->sections.count : image->segments.count;
    const unsigned required = SHF_ALLOC | (image->fixed_address ? 0U : SHF_WRITE);
    size_t budget = image->base.bytes.size; /* regions that overlap must not multiply the work */
    for (const struct section *region = regions; region < regions + count; region++) {
        /* Firmware may keep its constants among the code. */
        if (region->type != SHT_PROGBITS || (region->flags & required) != required ||
            (has_rodata && (region->flags & SHF_EXECINSTR)) || region->bytes.size > 2 * budget)
            continue;
        budget -= region->bytes.size / 2;
        if (!search_words(image, region, search))
            return false;
    }
    return true;
}

bool elf_search_pointers(const struct image *base, const struct pointer_search *search)
{
    const struct elf_image *image = as_elf(base);
    for (size_t i = 0; i < image->tables.count; i++)
        if (!search_table(image, &image->tables.items[i], search))
            return false;
    const bool has_bare_pointers = image->fixed_address || image->has_relr;
    return search->low >= search->high || !has_bare_pointers || search_data(image, search);
}

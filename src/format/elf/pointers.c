#include "format/elf/pointers.h"

#include "format/elf/relocations.h"
#include "format/elf/symbols.h"

bool pointers_prepare(struct image *image, zti_error *error)
{
    if (image->relocations_loaded)
        return true;
    image->relocations_loaded = true;
    return relocations_load(image, error);
}

static struct pointer address(const struct image *image, uint64_t value)
{
    if (image_is_object(image) || !value)
        return (struct pointer){POINTER_NUMBER, .number = (int64_t)value};
    return (struct pointer){POINTER_ADDRESS, true, .place = value & image->address_mask};
}

static struct pointer unrelocated(const struct image *image, uint64_t word)
{
    /* A signed pointer keeps its schema in the upper half, and the address in the lower. */
    if (image->has_signed_relr)
        return address(image, word & UINT32_MAX);
    /* RELR only adds the load address, so the word is the answer and its table need not be read. */
    if (image->fixed_address || image->has_relr)
        return address(image, word);
    return (struct pointer){POINTER_NUMBER, .number = (int64_t)word};
}

static struct pointer to_symbol(const struct image *image, uint32_t index, int64_t addend)
{
    const struct symbol symbol = symbol_at(image, bound_symbols(image), index);
    const uint64_t place = symbol_place(image, &symbol) + (uint64_t)addend;
    return (struct pointer){
        .kind = symbol.type == STT_SECTION ? POINTER_ADDRESS : POINTER_SYMBOL,
        .has_place = symbol.defined,
        .interposable = symbol.binding != STB_LOCAL && symbol.visibility == STV_DEFAULT &&
                        !image_is_object(image) && !image->symbolic,
        .symbol = index,
        .number = addend,
        .place = image_is_object(image) ? place : place & image->address_mask,
    };
}

static struct pointer relocated(const struct image *image, const struct relocation *relocation)
{
    const struct architecture *architecture = image->architecture;
    const struct relocation_roles *roles = &architecture->relocations;
    const uint32_t type = relocation->type;
    const bool is_relative = type == roles->relative || type == roles->also_relative;
    const bool is_absolute =
        type == roles->absolute || type == roles->also_absolute || type == roles->got;
    if (type && type == roles->copy)
        return (struct pointer){POINTER_COPY};
    if (!type || !(is_relative || is_absolute) ||
        (relocation->symbol && relocation->symbol >= bound_symbols(image)->count))
        return (struct pointer){POINTER_UNKNOWN, .number = type};

    /* Beside an r_addend, GNU ld often fills in the word too, and it must not be added. */
    const bool word_only =
        !relocation->has_addend || (is_relative && architecture->relative_in_place);
    const bool word_too = architecture->word_adds_to_rela &&
                          (image_is_object(image) || (is_relative && !relocation->addend));
    uint64_t word = 0;
    if ((word_only || word_too) &&
        !image_uint(image, relocation->place, architecture->pointer_size, &word))
        return (struct pointer){POINTER_OUTSIDE};
    const uint64_t sum = word + (word_only ? 0 : (uint64_t)relocation->addend);
    if (is_relative || !relocation->symbol)
        return address(image, sum);
    return to_symbol(image, relocation->symbol, sign_extend(sum, architecture->pointer_size));
}

struct pointer pointer_at(const struct image *image, uint64_t place)
{
    struct relocation relocation;
    uint64_t word = 0;
    if (relocation_find(image, place, &relocation))
        return relocated(image, &relocation);
    if (image_uint(image, place, image->architecture->pointer_size, &word))
        return unrelocated(image, word);
    return (struct pointer){POINTER_OUTSIDE};
}

static bool in_range(const struct pointer_search *search, const struct pointer *pointer)
{
    return pointer->has_place && pointer->place >= search->low && pointer->place < search->high;
}

static bool search_table(const struct image *image, const struct relocation_table *table,
                         const struct pointer_search *search)
{
    const bool by_place = search->low < search->high;
    for (size_t i = by_place ? 0 : table->first_symbolic; i < table->count; i++) {
        const struct relocation relocation = relocation_at(table, i);
        const bool marked =
            relocation.symbol < search->mark_count && search->marks[relocation.symbol];
        if (!marked && !by_place)
            continue;
        const struct pointer pointer = relocated(image, &relocation);
        if (((marked && pointer.kind == POINTER_SYMBOL) || in_range(search, &pointer)) &&
            !search->visit(search->context, relocation.place, &pointer))
            return false;
    }
    return true;
}

static bool search_words(const struct image *image, const struct region *region,
                         const struct pointer_search *search)
{
    const unsigned size = image->architecture->pointer_size;
    const unsigned step =
        size < image->architecture->most_alignment ? size : image->architecture->most_alignment;
    for (size_t at = (size_t)(-region->place % step); at + size <= region->bytes.size; at += step) {
        const uint64_t word = load_uint(region->bytes.data + at, size, image->identity.big_endian);
        const struct pointer pointer = unrelocated(image, word);
        struct relocation relocation;
        if (in_range(search, &pointer) &&
            !relocation_find(image, region->place + at, &relocation) &&
            !search->visit(search->context, region->place + at, &pointer))
            return false;
    }
    return true;
}

/* Where a pointer needs no entry in a table, only the words themselves can show it. */
static bool search_data(const struct image *image, const struct pointer_search *search)
{
    bool has_sections = false;
    bool has_rodata = false;
    for (size_t i = 0; i < image->sections.count; i++) {
        const struct region *section = &image->sections.items[i];
        has_sections |= (section->flags & SHF_ALLOC) != 0;
        has_rodata |= section->type == SHT_PROGBITS &&
                      (section->flags & (SHF_ALLOC | SHF_WRITE | SHF_EXECINSTR)) == SHF_ALLOC;
    }
    const struct region *regions = has_sections ? image->sections.items : image->segments.items;
    const size_t count = has_sections ? image->sections.count : image->segments.count;
    const unsigned required = SHF_ALLOC | (image->fixed_address ? 0U : SHF_WRITE);
    size_t budget = image->bytes.size; /* regions that overlap must not multiply the work */
    for (const struct region *region = regions; region < regions + count; region++) {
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

bool pointers_search(const struct image *image, const struct pointer_search *search)
{
    for (size_t i = 0; i < image->tables.count; i++)
        if (!search_table(image, &image->tables.items[i], search))
            return false;
    const bool has_bare_pointers = image->fixed_address || image->has_relr;
    return search->low >= search->high || !has_bare_pointers || search_data(image, search);
}

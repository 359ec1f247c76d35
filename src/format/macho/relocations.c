#include "format/macho/relocations.h"

#include "base/budget.h"
#include "format/macho/symbols.h"

static bool read_relocation(struct macho_image *image, const struct region *region,
                            const char *entry, zti_error *error)
{
    const uint32_t offset = load32(entry);
    const uint32_t info = load32(entry + 4);
    const uint32_t target = (uint32_t)bits_of(info, 0, 24);
    const bool is_relative = bits_of(info, 24, 1);
    const unsigned size = 1U << bits_of(info, 25, 2);
    const bool is_external = bits_of(info, 27, 1);
    const uint32_t type = info >> 28;
    const bool is_signed =
        type == ARM64_RELOC_AUTHENTICATED_POINTER && image->base.target.signed_vptrs;
    struct binding binding = {region->place + offset, 0, type, BINDING_UNKNOWN};
    if (!span_holds(region->bytes, offset, size))
        return damaged(error, "a relocation lies outside its section");
    if (!is_relative && size == image->word &&
        (type == RELOC_UNSIGNED || (is_signed && is_external))) {
        if (target >= (is_external ? symbol_count(image) : image->sections.count))
            return damaged(error, "a relocation's symbol is out of range");
        /* The addend is in the word, of which a signed pointer's schema takes half. */
        const uint64_t word = load_word(image, region->bytes.data + offset);
        binding.addend = sign_extend(word, is_signed ? 4 : size);
        binding.target = target;
        binding.kind = is_signed ? BINDING_SIGNED : is_external ? BINDING_SYMBOL : BINDING_SECTION;
    }
    /* The second of a pair, as after a subtractor, makes no pointer by itself. */
    const size_t count = image->bindings.count;
    if (count && image->bindings.items[count - 1].place == binding.place)
        return true;
    return VEC_PUSH(&image->bindings, binding) || no_memory(error);
}

bool read_relocations(struct macho_image *image, zti_error *error)
{
    uint64_t budget = image->base.bytes.size;
    for (size_t i = 1; i < image->sections.count; i++) {
        const struct section *section = &image->sections.items[i];
        const struct span table = section->holds_data ? section->relocations : span_of("");
        if (!budget_take(&budget, table.size))
            return damaged(error, "its tables of relocations overlap");
        for (size_t at = 0; at < table.size; at += RELOCATION_SIZE)
            if (!read_relocation(image, &image->base.regions.items[i], table.data + at, error))
                return false;
    }
    return true;
}

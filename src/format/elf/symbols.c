#include "format/elf/symbols.h"

#include "base/str.h"

enum { VERSION_HIDDEN = 0x8000, MOST_SECTIONS_SEARCHED = 256 };

struct symbol_version symbol_version(const struct image *image, const struct symbol_table *table,
                                     size_t index, const char *name, size_t *name_length)
{
    const char *at = strchrnul(name, '@');
    *name_length = (size_t)(at - name);
    if (*at)
        return (struct symbol_version){at + (at[1] == '@' ? 2 : 1), at[1] == '@'};
    const unsigned entry = table->versions ? table->versions[index] : VER_NDX_GLOBAL;
    const unsigned number = entry & ~(unsigned)VERSION_HIDDEN;
    if (number <= VER_NDX_GLOBAL || number >= image->version_names.count)
        return (struct symbol_version){NULL, true};
    return (struct symbol_version){image->version_names.items[number], !(entry & VERSION_HIDDEN)};
}

static char region_letter(const struct image *image, const struct region *region)
{
    if (!region)
        return '?';
    if (region->flags & SHF_EXECINSTR)
        return 't';
    if (!(region->flags & SHF_ALLOC))
        return 'n';
    /* Only where a flag marks small data does nm have letters for it. */
    const unsigned machine = image->identity.machine;
    const bool is_small =
        (machine == EM_MIPS || machine == EM_ALPHA) && (region->flags & SHF_MIPS_GPREL);
    if (region->type == SHT_NOBITS)
        return is_small ? 's' : 'b';
    if (!(region->flags & SHF_WRITE))
        return 'r';
    return is_small ? 'g' : 'd';
}

char place_letter(const struct image *image, uint64_t place)
{
    /* Data comes late in a linked file, so the search starts from the end. */
    const size_t count = image_is_object(image) ? 0 : image->sections.count;
    for (size_t i = count; i-- > 0 && count - i < MOST_SECTIONS_SEARCHED;) {
        const struct region *section = &image->sections.items[i];
        if ((section->flags & SHF_ALLOC) && !(section->flags & SHF_TLS) &&
            place - section->place < section->size)
            return region_letter(image, section);
    }
    return region_letter(image, image_region(image, place));
}

char symbol_letter(const struct image *image, const struct symbol *symbol)
{
    const bool is_object = symbol->type == STT_OBJECT;
    if (!symbol->defined)
        return (char)(symbol->binding != STB_WEAK ? 'U' : is_object ? 'v' : 'w');
    if (symbol->binding == STB_WEAK)
        return is_object ? 'V' : 'W';
    if (symbol->binding == STB_GNU_UNIQUE)
        return 'u';
    char letter = symbol->absolute ? 'a' : 'c';
    if (symbol->section && symbol->section < image->sections.count)
        letter = region_letter(image, &image->sections.items[symbol->section]);
    else if (symbol->section)
        letter = place_letter(image, symbol_place(image, symbol));
    return (char)(symbol->binding == STB_LOCAL || letter == '?' ? letter : letter - 'a' + 'A');
}

bool image_has_symbol_starting(const struct image *image, const char *prefix)
{
    const struct symbol_table *table = image->symtab.count ? &image->symtab : &image->dynsym;
    for (size_t i = 0; i < table->count; i++)
        if (starts_with(symbol_at(image, table, i).name, prefix))
            return true;
    return false;
}

#include "format/elf/symbols.h"

#include "base/str.h"
#include "format/elf/tables.h"

enum { VERSION_HIDDEN = 0x8000, MOST_SECTIONS_SEARCHED = 256, BATCH = 128 };

static char section_letter(const struct elf_image *image, const struct section *section)
{
    if (!section)
        return '?';
    if (section->flags & SHF_EXECINSTR)
        return 't';
    if (!(section->flags & SHF_ALLOC))
        return 'n';
    /* Only where a flag marks small data does nm have letters for it. */
    const unsigned machine = image->identity.machine;
    const bool is_small =
        (machine == EM_MIPS || machine == EM_ALPHA) && (section->flags & SHF_MIPS_GPREL);
    if (section->type == SHT_NOBITS)
        return is_small ? 's' : 'b';
    if (!(section->flags & SHF_WRITE))
        return 'r';
    return is_small ? 'g' : 'd';
}

static const struct section *section_of_region(const struct elf_image *image, uint64_t place)
{
    const struct region *region = image_region(&image->base, place);
    const struct section *parts = is_object(image) ? image->sections.items : image->segments.items;
    return region ? &parts[region - image->base.regions.items] : nullptr;
}

const struct section *section_holding(const struct elf_image *image, uint64_t place)
{
    /* Data comes late in a linked file, so the search starts from the end. */
    const size_t count = is_object(image) ? 0 : image->sections.count;
    for (size_t i = count; i-- > 0 && count - i < MOST_SECTIONS_SEARCHED;) {
        const struct section *section = &image->sections.items[i];
        if ((section->flags & SHF_ALLOC) && !(section->flags & SHF_TLS) &&
            place - section->place < section->size)
            return section;
    }
    return section_of_region(image, place);
}

char elf_letter_at(const struct image *base, uint64_t place)
{
    return section_letter(as_elf(base), section_holding(as_elf(base), place));
}

static char symbol_letter(const struct elf_image *image, const struct elf_symbol *symbol)
{
    const bool is_data = symbol->type == STT_OBJECT;
    if (!symbol->defined)
        return (char)(symbol->binding != STB_WEAK ? 'U' : is_data ? 'v' : 'w');
    if (symbol->binding == STB_WEAK)
        return is_data ? 'V' : 'W';
    if (symbol->binding == STB_GNU_UNIQUE)
        return 'u';
    char letter = symbol->absolute ? 'a' : 'c';
    if (symbol->section && symbol->section < image->sections.count)
        letter = section_letter(image, &image->sections.items[symbol->section]);
    else if (symbol->section)
        letter = elf_letter_at(&image->base, symbol_place(image, symbol));
    return (char)(symbol->binding == STB_LOCAL ? letter : global_letter(letter));
}

static uint32_t traits_of(const struct elf_image *image, const struct elf_symbol *raw, bool dynamic)
{
    const bool is_global = raw->binding != STB_LOCAL;
    const bool is_visible = raw->visibility == STV_DEFAULT || raw->visibility == STV_PROTECTED;
    const bool exported = raw->defined && is_global && is_visible && (dynamic || is_object(image));
    return (raw->defined ? ZTI_DEFINED : 0U) | (is_global ? ZTI_GLOBAL : 0U) |
           (raw->binding == STB_WEAK ? ZTI_WEAK : 0U) |
           (raw->binding == STB_GNU_UNIQUE ? ZTI_UNIQUE : 0U) | (exported ? ZTI_EXPORTED : 0U) |
           (dynamic ? ZTI_DYNAMIC : 0U) | (raw->visibility != STV_DEFAULT ? ZTI_RESTRICTED : 0U);
}

static void set_version(struct symbol *symbol, const char *version, bool is_default)
{
    symbol->version = version;
    if (!is_default && (symbol->traits & ZTI_DEFINED))
        symbol->traits |= ZTI_OLD_VERSION;
}

static void take_version_from_table(const struct elf_image *image, unsigned entry,
                                    struct symbol *symbol)
{
    const unsigned number = entry & ~(unsigned)VERSION_HIDDEN;
    if (number <= VER_NDX_GLOBAL || number >= image->version_names.count)
        return;
    set_version(symbol, image->version_names.items[number], !(entry & VERSION_HIDDEN));
    symbol->library = image->version_files.items[number];
}

/* In the full table a version is part of the name, after @ or, for the default one, @@. */
static bool take_version_from_name(struct elf_image *image, struct symbol *symbol, zti_error *error)
{
    const char *at = strchr(symbol->name, '@');
    if (!at)
        return true;
    const size_t length = (size_t)(at - symbol->name);
    symbol->name = arena_copy_n(&image->arena, symbol->name, length);
    set_version(symbol, at + (at[1] == '@' ? 2 : 1), at[1] == '@');
    return arena_ok(&image->arena, error);
}

static bool visit(struct elf_image *image, const struct symbol_table *table, size_t index,
                  const struct symbol_walk *walk, zti_error *error)
{
    const struct elf_symbol raw = symbol_at(image, table, index);
    const bool is_dynamic = table == &image->dynsym;
    /* The decoder has its own allowance for the dynamic RTTI, which is most of what it reads. */
    if (!(is_dynamic && (walk->rtti || walk->skims)) &&
        !charge_name(&image->base, strlen(raw.name)))
        return damaged(error, "the names of its symbols overlap");
    if (is_object(image) && raw.section >= image->sections.count)
        return damaged(error, "a symbol's section is out of range");
    struct symbol symbol = {
        .name = raw.name,
        .place = raw.section ? symbol_place(image, &raw) : NO_PLACE,
        .address = raw.value,
        .size = raw.size,
        .number = table == bound_symbols(image) ? (uint32_t)index : NOT_BOUND,
        .traits = traits_of(image, &raw, is_dynamic),
        .letter = (char)(walk->rtti ? symbol_letter(image, &raw) : 0),
    };
    if (table->versions)
        take_version_from_table(image, table->versions[index], &symbol);
    return (is_dynamic || take_version_from_name(image, &symbol, error)) &&
           walk->visit(walk->context, &symbol);
}

/*
 * Lists the symbols from `first` to `end` whose type suits the walk, and asks for their names,
 * which lie in no order. Passing over functions leaves most of the string table untouched.
 */
static size_t pick_by_type(const struct elf_image *image, const struct symbol_table *table,
                           size_t first, size_t end, const struct symbol_walk *walk, size_t *picked)
{
    const unsigned types =
        walk->rtti ? 1U << STT_NOTYPE | 1U << STT_OBJECT : ~(1U << STT_SECTION | 1U << STT_FILE);
    const struct symbol_table view = *table; /* so that its fields stay in registers */
    size_t count = 0;
    for (size_t i = first; i < end; i++) {
        picked[count] = i;
        count += types >> symbol_at(image, &view, i).type & 1;
    }
    for (size_t i = 0; i < count && !walk->skims; i++)
        __builtin_prefetch(symbol_at(image, &view, picked[i]).name);
    return count;
}

static bool consider(struct elf_image *image, const struct symbol_table *table, size_t index,
                     const struct symbol_walk *walk, zti_error *error)
{
    const struct elf_symbol raw = symbol_at(image, table, index);
    if (raw.damaged)
        return damaged(error, "a symbol's name is out of range");
    if (walk->rtti && raw.name[0] == '_' && raw.name[1] == '_' && equal(raw.name, SLIM_LTO_SYMBOL))
        return slim_lto_object(error);
    return !walk_wants(walk, raw.name) || visit(image, table, index, walk, error);
}

static bool walk_table(struct elf_image *image, const struct symbol_table *table,
                       const struct symbol_walk *walk, zti_error *error)
{
    size_t picked[BATCH];
    for (size_t first = 1; first < table->count; first += BATCH) {
        const size_t end = table->count - first < BATCH ? table->count : first + BATCH;
        const size_t count = pick_by_type(image, table, first, end, walk, picked);
        for (size_t i = 0; i < count; i++)
            if (!consider(image, table, picked[i], walk, error))
                return false;
    }
    return true;
}

bool elf_walk_symbols(struct image *base, const struct symbol_walk *walk, zti_error *error)
{
    struct elf_image *image = (struct elf_image *)base;
    const bool wants_dynamic = walk->rtti || !image->symtab.count;
    return (!wants_dynamic || walk_table(image, &image->dynsym, walk, error)) &&
           walk_table(image, &image->symtab, walk, error);
}

struct span elf_bound_name(const struct image *base, uint32_t number)
{
    const char *name = symbol_at(as_elf(base), bound_symbols(as_elf(base)), number).name;
    return (struct span){name, strcspn(name, "@")};
}

/*
 * The loader never reads the symbol table, and strip may empty it. So a linked file's exports come
 * from its trie, and the table adds only what is local.
 */
#include "format/macho/symbols.h"

#include "base/str.h"
#include "format/macho/exports_trie.h"
#include "format/macho/fixups.h"
#include "format/macho/sections.h"

struct entry {
    uint32_t name;
    unsigned type, section, description;
    uint64_t value;
};

struct listing {
    struct macho_image *image;
    const struct symbol_walk *walk;
    uint64_t budget; /* for looking into the trie */
    zti_error *error;
};

size_t symbol_count(const struct macho_image *image)
{
    return image->symbols.size / (8 + image->word);
}

static inline struct entry entry_at(const struct macho_image *image, size_t index)
{
    const char *bytes = image->symbols.data + index * (8 + image->word);
    const uint32_t rest = load32(bytes + 4);
    return (struct entry){load32(bytes), rest & 0xff, rest >> 8 & 0xff, rest >> 16,
                          load_word(image, bytes + 8)};
}

static const char *name_of(const struct macho_image *image, const struct entry *entry)
{
    return entry->name < image->strings.size ? image->strings.data + entry->name : "";
}

static bool is_in_section(const struct entry *entry)
{
    return (entry->type & (N_STAB | N_TYPE)) == N_SECT;
}

/* With a value it is a common symbol. */
static bool is_undefined(const struct entry *entry)
{
    return (entry->type & N_TYPE) == N_UNDF && !entry->value;
}

bool has_own_symbols(const struct macho_image *image)
{
    for (size_t i = 0; i < symbol_count(image); i++) {
        const struct entry entry = entry_at(image, i);
        if (is_in_section(&entry) && (!(entry.type & N_EXT) || !image->trie.size))
            return true;
    }
    return false;
}

static uint64_t place_of(const struct macho_image *image, const struct entry *entry)
{
    if (!is_in_section(entry))
        return NO_PLACE;
    return image_is_object(&image->base)
               ? (uint64_t)entry->section << SECTION_SHIFT | (entry->value & UINT32_MAX)
               : entry->value;
}

uint64_t place_of_symbol(const struct macho_image *image, size_t index)
{
    const struct entry entry = entry_at(image, index);
    return place_of(image, &entry);
}

static char letter_of(const struct macho_image *image, const struct entry *entry)
{
    const unsigned type = entry->type & N_TYPE;
    char letter = (char)(type == N_ABS ? 'a' : type == N_INDR ? 'i' : entry->value ? 'c' : 'u');
    if (type == N_SECT)
        letter = image->sections.items[entry->section].letter;
    return (char)(entry->type & N_EXT ? global_letter(letter) : letter);
}

static const char *library_of(const struct macho_image *image, int64_t ordinal)
{
    const struct linkage *linkage = &image->base.linkage;
    if (ordinal == ORDINAL_PROGRAM)
        return PROGRAM_AS_LIBRARY;
    return ordinal > 0 && ordinal <= (int64_t)linkage->dependency_count
               ? linkage->dependencies[ordinal - 1].name
               : nullptr;
}

static struct symbol import(const struct macho_image *image, const char *name, int64_t ordinal,
                            bool weak)
{
    const bool is_linked = !image_is_object(&image->base);
    return (struct symbol){
        .name = bare_name(name),
        .library = library_of(image, ordinal),
        .place = NO_PLACE,
        .traits = ZTI_GLOBAL | (weak ? ZTI_WEAK : 0U) | (is_linked ? ZTI_DYNAMIC : 0U),
        .letter = 'U',
    };
}

static struct symbol symbol_of(const struct macho_image *image, const struct entry *entry)
{
    enum { DYNAMIC_LOOKUP_ORDINAL = 0xfe, EXECUTABLE_ORDINAL = 0xff };
    const int ordinal = image->flags & MH_TWOLEVEL ? (int)(entry->description >> 8) : ORDINAL_FLAT;
    if (is_undefined(entry))
        return import(image, name_of(image, entry),
                      ordinal >= DYNAMIC_LOOKUP_ORDINAL ? ordinal - EXECUTABLE_ORDINAL - 1
                                                        : ordinal,
                      entry->description & N_WEAK_REF);
    const bool is_global = entry->type & N_EXT;
    const bool is_private = entry->type & N_PEXT;
    const bool can_export = image_is_object(&image->base) || image->trie.size;
    return (struct symbol){
        .name = bare_name(name_of(image, entry)),
        .place = place_of(image, entry),
        .address = entry->value,
        .traits = ZTI_DEFINED | (is_global ? ZTI_GLOBAL : 0U) | (is_private ? ZTI_RESTRICTED : 0U) |
                  (is_global && (entry->description & N_WEAK_DEF) ? ZTI_WEAK : 0U) |
                  (is_global && !is_private && can_export ? ZTI_EXPORTED : 0U),
        .letter = letter_of(image, entry),
    };
}

/* Visits a linked file's symbol under the number that its pointers know it by. */
static bool visit_bound(const struct listing *listing, const char *name, struct symbol *symbol)
{
    struct macho_image *image = listing->image;
    symbol->number = find_bound_symbol(image, name);
    if (symbol->number != NOT_BOUND) {
        struct bound_symbol *bound = &image->bound.items[symbol->number];
        bound->listed = true;
        bound->place = symbol->place;
        /* The table has no room for the ordinals of more than 253 libraries. */
        if (bound->ordinal > 0 && !(symbol->traits & ZTI_DEFINED))
            symbol->library = library_of(image, bound->ordinal);
    }
    return listing->walk->visit(listing->walk->context, symbol);
}

static bool visit_export(void *context, const struct export *export)
{
    const struct listing *listing = context;
    struct macho_image *image = listing->image;
    const char *name = arena_copy_n(&image->export_names, export->name.data, export->name.size);
    struct symbol symbol = {
        .name = bare_name(name),
        .place = export->absolute ? NO_PLACE : export->address,
        .address = export->address,
        .traits =
            ZTI_DEFINED | ZTI_GLOBAL | ZTI_EXPORTED | ZTI_DYNAMIC | (export->weak ? ZTI_WEAK : 0U),
        .letter = (char)(export->absolute
                             ? 'A'
                             : global_letter(macho_letter_at(&image->base, export->address))),
    };
    if (export->reexported) {
        symbol = import(image, name, (int64_t)export->ordinal, false);
        symbol.traits |= ZTI_FORWARDED | ZTI_EXPORTED;
        symbol.letter = 'I';
    }
    return arena_ok(&image->export_names, listing->error) && visit_bound(listing, name, &symbol);
}

static bool visit_entry(struct listing *listing, const struct entry *entry, size_t index)
{
    struct macho_image *image = listing->image;
    const char *name = name_of(image, entry);
    if (!charge_name(&image->base, strlen(name)))
        return damaged(listing->error, "the names of its symbols overlap");
    struct symbol symbol = symbol_of(image, entry);
    const bool is_object = image_is_object(&image->base);
    symbol.number = is_object ? (uint32_t)index : NOT_BOUND;
    /* Local names repeat, and the loader knows none of them. */
    if (is_object || !(entry->type & N_EXT))
        return listing->walk->visit(listing->walk->context, &symbol);
    struct export export;
    bool is_reexported = false;
    if (listing->walk->rtti && is_undefined(entry) &&
        !find_export(image, name, &listing->budget, &export, &is_reexported, listing->error))
        return false;
    return is_reexported || visit_bound(listing, name, &symbol);
}

static bool walk_table(struct listing *listing, bool has_listed_exports)
{
    const struct macho_image *image = listing->image;
    const struct symbol_walk *walk = listing->walk;
    const size_t count = symbol_count(image);
    for (size_t i = 0; i < count; i++) {
        const struct entry entry = entry_at(image, i);
        const bool is_export = (entry.type & N_EXT) && !is_undefined(&entry);
        if ((entry.type & N_STAB) || (has_listed_exports && is_export))
            continue;
        if (is_in_section(&entry) && (!entry.section || entry.section >= image->sections.count))
            return damaged(listing->error, "a symbol's section is out of range");
        if (entry.name && entry.name >= image->strings.size)
            return damaged(listing->error, "a symbol's name is out of range");
        /* Passing over code by its section leaves most of the string table untouched. */
        if (walk->rtti && is_in_section(&entry) && !image->sections.items[entry.section].holds_data)
            continue;
        const char *name = name_of(image, &entry);
        const bool is_wanted =
            walk->rtti ? name[0] == '_' && walk_wants(walk, name + 1) : !starts_with(name, "ltmp");
        if (is_wanted && !visit_entry(listing, &entry, i))
            return false;
    }
    return true;
}

/* Those that the symbol table has lost. */
static bool walk_unlisted_imports(const struct listing *listing)
{
    const struct macho_image *image = listing->image;
    for (size_t i = 0; i < image->bound.count; i++) {
        const struct bound_symbol *bound = &image->bound.items[i];
        if (!bound->is_import || bound->listed || !is_special_name(bound->name) ||
            !walk_wants(listing->walk, bare_name(bound->name)))
            continue;
        struct symbol symbol = import(image, bound->name, bound->ordinal, bound->weak_import);
        if (!visit_bound(listing, bound->name, &symbol))
            return false;
    }
    return true;
}

bool macho_walk_symbols(struct image *base, const struct symbol_walk *walk, zti_error *error)
{
    struct macho_image *image = (struct macho_image *)base;
    struct listing listing = {image, walk, lookup_budget(image), error};
    const struct export_walk exports = {walk->rtti ? "__ZT" : "", walk->rtti, visit_export,
                                        &listing};
    const bool from_trie = image->trie.size && (walk->rtti || !base->has_symtab);
    for (size_t i = 0; i < image->bound.count; i++)
        image->bound.items[i].listed = false;
    return (!from_trie || walk_exports(image, &exports, error)) &&
           walk_table(&listing, from_trie) && (!walk->rtti || walk_unlisted_imports(&listing));
}

struct span macho_bound_name(const struct image *base, uint32_t number)
{
    const struct macho_image *image = as_macho(base);
    if (!image_is_object(base))
        return span_of(bare_name(image->bound.items[number].name));
    const struct entry entry = entry_at(image, number);
    return span_of(bare_name(name_of(image, &entry)));
}

#include "format/coff/symbols.h"

#include "base/str.h"
#include "format/coff/import_library.h"
#include "format/coff/symbol_table.h"

static char section_letter(const struct coff_section *section)
{
    if (span_starts(section->name, ".idata"))
        return 'i';
    if (is_code(section))
        return 't';
    if (section->flags & SECTION_ZEROS)
        return 'b';
    return section->flags & SECTION_WRITABLE ? 'd' : 'r';
}

char coff_letter_at(const struct image *base, uint64_t place)
{
    const struct region *region = image_region(base, place);
    return (char)(region
                      ? section_letter(&as_coff(base)->sections.items[region - base->regions.items])
                      : '?');
}

static bool walk_imports(const struct coff_image *image, const struct symbol_walk *walk)
{
    for (size_t i = 0; i < image->imports.count; i++) {
        const struct coff_import *import = &image->imports.items[i];
        if (import->name[0] && walk_wants(walk, import->name) &&
            !walk->visit(walk->context, &(struct symbol){.name = import->name,
                                                         .library = import->library,
                                                         .place = NO_PLACE,
                                                         .number = (uint32_t)i,
                                                         .traits = ZTI_GLOBAL | ZTI_DYNAMIC,
                                                         .letter = 'U'}))
            return false;
    }
    return true;
}

static struct symbol exported_symbol(const struct coff_image *image,
                                     const struct coff_export *export)
{
    const uint64_t place = image->load_address + export->address;
    /* An address within the table is that of a text, which names another DLL's export. */
    const bool is_forwarded =
        export->address - image->export_table.address < image->export_table.size;
    return (struct symbol){
        .name = export->name,
        .place = is_forwarded ? NO_PLACE : place,
        .address = is_forwarded ? 0 : place,
        .size = coff_vtable_size(image, export->name, place),
        .number = NOT_BOUND,
        .traits = ZTI_DEFINED | ZTI_GLOBAL | ZTI_EXPORTED | ZTI_DYNAMIC |
                  (is_forwarded ? ZTI_FORWARDED : 0U),
        .letter = (char)(is_forwarded ? 'I' : global_letter(coff_letter_at(&image->base, place))),
    };
}

static bool walk_exports(const struct coff_image *image, const struct symbol_walk *walk)
{
    for (size_t i = 0; i < image->exports.count; i++) {
        if (!walk_wants(walk, image->exports.items[i].name))
            continue;
        const struct symbol symbol = exported_symbol(image, &image->exports.items[i]);
        if (!walk->visit(walk->context, &symbol))
            return false;
    }
    return true;
}

/* A DLL exports all its global symbols, until one object asks for some by name. */
static uint32_t visibility_in_object(const struct coff_image *image, const char *name)
{
    if (image->exported.list.count && names_has(&image->exported, name))
        return ZTI_EXPORTED;
    if (image->excluded.list.count && names_has(&image->excluded, name))
        return ZTI_RESTRICTED;
    return image->exported.list.count ? 0 : ZTI_EXPORTED;
}

static struct symbol table_symbol(const struct coff_image *image, const struct coff_symbol *raw,
                                  const char *name, bool is_slot)
{
    const struct coff_symbol definition = coff_definition_of(image, *raw);
    const struct coff_section *section = section_number(image, definition.section);
    const bool is_object = image_is_object(&image->base);
    const bool is_weak = raw->storage_class == CLASS_WEAK;
    const bool is_global = raw->storage_class != CLASS_STATIC;
    struct symbol symbol = {
        .name = name,
        .place = NO_PLACE,
        .traits = (is_global ? ZTI_GLOBAL : 0U) | (is_weak ? ZTI_WEAK : 0U) |
                  (is_slot ? ZTI_DLLIMPORT : 0U),
        .letter = is_weak ? 'w' : 'U',
    };
    /* In no section, a value is the size of a common symbol. */
    if (definition.section == UNDEFINED && !definition.value)
        return symbol;
    const uint64_t place = coff_symbol_place(image, &definition);
    const char letter = (char)(section                          ? section_letter(section)
                               : definition.section == ABSOLUTE ? 'a'
                                                                : 'c');
    const bool is_stub = is_slot || image->base.linkage.is_import_member;
    symbol.place = is_stub ? NO_PLACE : place;
    symbol.size = coff_vtable_size(image, name, symbol.place);
    symbol.address = is_object ? definition.value : place;
    symbol.letter = (char)(is_weak ? 'W' : is_global ? global_letter(letter) : letter);
    symbol.traits |= ZTI_DEFINED | (is_stub ? ZTI_FORWARDED : 0U);
    if (is_object && is_global)
        symbol.traits |= visibility_in_object(image, name) |
                         (section && (section->flags & SECTION_COMDAT) ? ZTI_WEAK : 0U);
    return symbol;
}

/*
 * A linked file's table also lists what the linker discarded or could not find, but those are in
 * no section. Passing over functions and sections leaves most of the names untouched.
 */
static bool is_candidate(const struct coff_image *image, const struct coff_symbol *raw,
                         bool data_only)
{
    const bool is_named =
        raw->storage_class == CLASS_EXTERNAL || raw->storage_class == CLASS_WEAK ||
        (raw->storage_class == CLASS_STATIC && (!raw->aux_count || raw->type == TYPE_FUNCTION));
    if (!is_named || (data_only && raw->type == TYPE_FUNCTION))
        return false;
    return image_is_object(&image->base) || section_number(image, raw->section);
}

/* GNU ld's own marks for an auto-import, which may lie in the middle of an object. */
static bool is_linkers_mark(struct span name)
{
    return span_starts(name, "__nm_") ||
           (span_starts(name, "__fu") && name.size > 4 && is_digit(name.data[4]));
}

/* An export is in the table again, and so is the thunk for an import, which defines nothing. */
static bool was_visited(const struct coff_image *image, const struct coff_symbol *raw,
                        const char *name)
{
    return raw->storage_class != CLASS_STATIC && image->dynamic_names.list.count &&
           names_has(&image->dynamic_names, name);
}

static bool list_dynamic_names(struct coff_image *image)
{
    struct names *names = &image->dynamic_names;
    if (names->list.count || !image->base.dynamic_count || !image->base.has_symtab)
        return true;
    if (!names_reserve(names, image->base.dynamic_count))
        return false;
    for (size_t i = 0; i < image->imports.count; i++)
        names_add(names, image->imports.items[i].name);
    for (size_t i = 0; i < image->exports.count; i++)
        names_add(names, image->exports.items[i].name);
    return true;
}

static bool visit_entry(struct coff_image *image, size_t index, const struct coff_symbol *raw,
                        const struct symbol_walk *walk, zti_error *error)
{
    const bool is_object = image_is_object(&image->base);
    const struct span onward = coff_name_onward(image, index);
    if (!onward.data)
        return damaged(error, "a symbol's name is out of range");
    if (is_section_symbol(raw, onward))
        return true;
    bool is_slot = false;
    const struct span bare = coff_bare_name(image, onward, &is_slot);
    if (walk->rtti && is_object && span_starts(bare, SLIM_LTO_SYMBOL))
        return slim_lto_object(error);
    /* In a linked file, the table of imports says it better. */
    if ((walk->rtti ? !span_starts(bare, "_ZT") : is_linkers_mark(onward)) ||
        (is_slot && !is_object))
        return true;
    const bool has_end = !bare.size || !onward.data[onward.size - 1];
    const char *name = has_end ? bare.data : arena_copy_n(&image->names, bare.data, bare.size);
    if (!charge_name(&image->base, strlen(name)))
        return damaged(error, "the names of its symbols overlap");
    if (walk->rtti ? !walk_wants(walk, name) : was_visited(image, raw, name))
        return arena_ok(&image->names, error);
    struct symbol symbol = table_symbol(image, raw, name, is_slot);
    /* A pointer to the slot is no pointer to the object. */
    symbol.number = is_object && !is_slot ? (uint32_t)index : NOT_BOUND;
    return arena_ok(&image->names, error) && walk->visit(walk->context, &symbol);
}

static bool walk_table(struct coff_image *image, const struct symbol_walk *walk, zti_error *error)
{
    for (size_t i = 0; i < image->symbols.count;) {
        const struct coff_symbol raw = coff_symbol_at(image, i);
        if (is_candidate(image, &raw, walk->rtti != nullptr) &&
            !visit_entry(image, i, &raw, walk, error))
            return false;
        i += 1 + (size_t)raw.aux_count;
    }
    return true;
}

bool coff_walk_symbols(struct image *base, const struct symbol_walk *walk, zti_error *error)
{
    struct coff_image *image = (struct coff_image *)base;
    if (image->short_import.symbol)
        return coff_walk_short_import(image, walk);
    if (!walk->rtti && !list_dynamic_names(image))
        return no_memory(error);
    return walk_imports(image, walk) && walk_exports(image, walk) && walk_table(image, walk, error);
}

struct span coff_bound_name(const struct image *base, uint32_t number)
{
    const struct coff_image *image = as_coff(base);
    if (!image_is_object(base))
        return span_of(image->imports.items[number].name);
    bool is_slot = false;
    const struct span name = coff_symbol_name(image, number);
    const struct span bare = coff_bare_name(image, name, &is_slot);
    return is_slot ? name : bare;
}

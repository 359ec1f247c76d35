/* Taking from the symbol tables what has to do with RTTI: type_info, names and vtables. */
#include "base/str.h"
#include "decode/decoder.h"
#include "format/elf/symbols.h"

enum { BATCH = 128, CACHE_LINE = 64, MANY_SYMBOLS = 4096, MOST_VERSIONS_OF_A_NAME = 16 };

static void mark(struct decoder *decoder, size_t symbol, uint32_t value)
{
    decoder->marks[symbol] = value;
    decoder->mark_count = symbol + 1;
}

static bool is_visible(const struct symbol *symbol)
{
    return symbol->binding != STB_LOCAL &&
           (symbol->visibility == STV_DEFAULT || symbol->visibility == STV_PROTECTED);
}

static uint32_t traits_of(const struct image *image, const struct symbol *symbol, bool dynamic)
{
    const bool exported =
        symbol->defined && is_visible(symbol) && (dynamic || image_is_object(image));
    return (uint32_t)((symbol->defined ? ZTI_DEFINED : 0) |
                      (symbol->binding != STB_LOCAL ? ZTI_GLOBAL : 0) |
                      (symbol->binding == STB_WEAK ? ZTI_WEAK : 0) | (exported ? ZTI_EXPORTED : 0) |
                      (dynamic ? ZTI_DYNAMIC : 0) |
                      (symbol->visibility != STV_DEFAULT ? ZTI_RESTRICTED : 0));
}

/* One pass over one table. */
struct scan {
    struct decoder *decoder;
    const struct symbol_table *table;
    struct index *dynamic_names; /* where the dynamic symbols will be met again, in .symtab */
    const char *version_source, *version; /* the last version that was copied */
};

/* The record that the dynamic symbol table already gave for this one. Also counts namesakes. */
static zti_typeinfo *find_twin(const struct scan *scan, const zti_typeinfo *record,
                               size_t *namesakes)
{
    struct probe probe = index_probe(hash_text(record->symbol));
    for (uint32_t i = 0; index_next(scan->dynamic_names, &probe, &i); ++*namesakes) {
        zti_typeinfo *twin = &scan->decoder->module->records.items[i];
        if (twin->address == record->address && equal(twin->symbol, record->symbol) &&
            !((twin->traits ^ record->traits) & ZTI_DEFINED) &&
            (!record->version || same(record->version, twin->version)))
            return twin;
    }
    return NULL;
}

static bool keep_record(struct scan *scan, const zti_typeinfo *record, uint64_t place)
{
    struct decoder *decoder = scan->decoder;
    size_t namesakes = 0;
    zti_typeinfo *twin = scan->dynamic_names ? find_twin(scan, record, &namesakes) : NULL;
    if (twin && !(record->traits & ZTI_DYNAMIC)) {
        twin->traits |= record->version ? 0 : ZTI_PLAIN_IN_SYMTAB;
        return true;
    }
    if (scan->dynamic_names && (record->traits & ZTI_DYNAMIC) &&
        namesakes < MOST_VERSIONS_OF_A_NAME &&
        !index_add(scan->dynamic_names, hash_text(record->symbol), decoder->module->records.count))
        return no_memory(decoder->error);
    return add_record(decoder, record, place);
}

static bool take_typeinfo(struct scan *scan, size_t index, const struct symbol *symbol)
{
    struct decoder *decoder = scan->decoder;
    const struct image *image = decoder->image;
    size_t length = 0;
    const struct symbol_version version =
        symbol_version(image, scan->table, index, symbol->name, &length);
    const bool is_new_version = version.name != scan->version_source;
    if (!charge_budget(decoder,
                       length + (is_new_version && version.name ? strlen(version.name) : 0)))
        return false;
    if (length <= PREFIX_LENGTH)
        return true;
    const struct span bare = {symbol->name, length};
    char name[PREFIX_LENGTH + sizeof "PK" + CODE_SIZE];
    if ((decoder->flags & READ_FUNDAMENTAL) &&
        !(copy_text(name, sizeof name, bare) && fundamental_code(name_in(name), NULL)))
        return true;
    if (is_slot_symbol(bare)) {
        decoder->module->target.relative_vtables |= span_ends(bare, PROXY_SUFFIX);
        return true;
    }
    if (is_new_version) {
        scan->version_source = version.name;
        scan->version = version.name ? arena_copy(decoder->arena, version.name) : NULL;
    }
    zti_typeinfo record = {
        .symbol = arena_copy_n(decoder->arena, symbol->name, length),
        .version = scan->version,
        .address = symbol->value,
        .size = symbol->size,
        .traits = traits_of(image, symbol, scan->table == &image->dynsym),
        .letter = symbol_letter(image, symbol),
    };
    if (!arena_ok(decoder->arena, decoder->error))
        return false;
    record.kind = kind_of_name(name_in(record.symbol));
    if (symbol->defined && !version.is_default)
        record.traits |= ZTI_OLD_VERSION;
    if (scan->table == bound_symbols(image) && !(decoder->flags & ZTI_READ_SHALLOW))
        mark(decoder, index, (uint32_t)decoder->module->records.count + 1);
    return keep_record(scan, &record, symbol_place(image, symbol));
}

static void take_vtable(struct scan *scan, size_t index, const struct symbol *symbol)
{
    struct decoder *decoder = scan->decoder;
    const struct span name = {symbol->name, strnlen(symbol->name, LONGEST_VTABLE_NAME)};
    const char *bare =
        arena_copy_n(decoder->arena, name.data, name.size - span_find(name, "@").size);
    if (!ends_with(bare, "_type_infoE") && kind_of_vtable(bare) == ZTI_KIND_UNKNOWN)
        return;
    const bool is_bound = scan->table == bound_symbols(decoder->image);
    if (is_bound)
        mark(decoder, index, VTABLE_MARK + kind_of_vtable(bare));
    if (symbol->defined)
        add_vtable(decoder,
                   (struct vtable){bare, symbol_place(decoder->image, symbol), symbol->size});
    else if (kind_of_vtable(bare) != ZTI_KIND_UNKNOWN)
        decoder->module->imported_vtable = bare;
    decoder->module->exports_runtime |= symbol->defined && is_bound && symbol->binding != STB_LOCAL;
}

static bool take_name_string(struct decoder *decoder, const struct symbol *symbol)
{
    if (!symbol->defined || symbol->binding == STB_LOCAL ||
        strnlen(symbol->name, CODE_SIZE) == CODE_SIZE ||
        !fundamental_code(name_in(symbol->name), NULL))
        return true;
    const struct pointer pointer = {POINTER_ADDRESS, true,
                                    .place = symbol_place(decoder->image, symbol)};
    const struct span text = span_upto(string_behind(decoder, &pointer), CODE_SIZE);
    const struct name_string string = {
        arena_copy(decoder->arena, symbol->name),
        text.data ? arena_copy_n(decoder->arena, text.data, text.size) : NULL};
    return VEC_PUSH(&decoder->module->name_strings, string) || no_memory(decoder->error);
}

static bool take_symbol(struct scan *scan, size_t index, const struct symbol *symbol)
{
    struct decoder *decoder = scan->decoder;
    const char *name = symbol->name;
    if (symbol->damaged)
        return bad_input(decoder->error, "damaged ELF file: a symbol's name is out of range");
    if (name[0] != '_')
        return true;
    if (name[1] == '_' && equal(name, "__gnu_lto_slim"))
        return bad_input(decoder->error,
                         "a slim LTO object, which holds no data yet; build it with "
                         "-ffat-lto-objects or without -flto, or use the linked file");
    if (name[1] != 'Z' || name[2] != 'T')
        return true;
    if (name[3] == 'I')
        return take_typeinfo(scan, index, symbol);
    if (name[3] == 'S' && (decoder->flags & READ_FUNDAMENTAL) && image_is_object(decoder->image))
        return take_name_string(decoder, symbol);
    if (name[3] == 'V' && (starts_with(name_in(name), ABI_NAMESPACE) ||
                           starts_with(name_in(name), IOS_FAILURE_CLASS)))
        take_vtable(scan, index, symbol);
    return true;
}

/* Passing over functions by type leaves most of the string table untouched. */
static size_t pick_data_symbols(const struct scan *scan, size_t start, uint32_t picked[BATCH])
{
    const struct image *image = scan->decoder->image;
    const struct symbol_table table = *scan->table;
    const size_t end = table.count - start < BATCH ? table.count : start + BATCH;
    size_t count = 0;
    for (size_t i = start; i < end; i++) {
        picked[count] = (uint32_t)(i - start);
        count += symbol_at(image, &table, i).type <= STT_OBJECT;
    }
    /* Names lie in no order, so fetching them together saves a wait for each. */
    for (size_t i = 0; i < count; i++) {
        const struct span name =
            span_from(table.strings, symbol_at(image, &table, start + picked[i]).name_offset);
        __builtin_prefetch(name.data);
        __builtin_prefetch(span_from(name, CACHE_LINE).data);
    }
    return count;
}

static bool scan_table(struct scan scan)
{
    for (size_t start = 1; start < scan.table->count; start += BATCH) {
        uint32_t picked[BATCH];
        const size_t count = pick_data_symbols(&scan, start, picked);
        for (size_t i = 0; i < count; i++) {
            const struct symbol symbol =
                symbol_at(scan.decoder->image, scan.table, start + picked[i]);
            if (!take_symbol(&scan, start + picked[i], &symbol))
                return false;
        }
    }
    return true;
}

bool take_symbols(struct decoder *decoder)
{
    const struct image *image = decoder->image;
    decoder->marks = calloc(bound_symbols(image)->count + 1, sizeof *decoder->marks);
    /* Room that is never touched costs nothing, and growing into it by steps would. */
    const size_t likely =
        image->dynsym.count >= MANY_SYMBOLS && !(decoder->flags & READ_FUNDAMENTAL)
            ? image->dynsym.count / 4
            : 0;
    if (!decoder->marks || !VEC_RESERVE(&decoder->module->records, likely) ||
        !VEC_RESERVE(&decoder->places, likely))
        return no_memory(decoder->error);
    struct index dynamic_names = {0};
    struct scan scan = {.decoder = decoder, .table = &image->dynsym};
    if (image->dynsym.count && image->symtab.count)
        scan.dynamic_names = &dynamic_names;
    bool ok = scan_table(scan);
    scan.table = &image->symtab;
    ok = ok && scan_table(scan);
    free(dynamic_names.slots);
    return ok;
}

#include "decode/collect.h"

#include "base/str.h"
#include "decode/vptr.h"

enum { MANY_SYMBOLS = 4096, MOST_VERSIONS_OF_A_NAME = 16 };

/* The last string that was copied, which the next symbol is likely to share. */
struct shared_text {
    const char *source, *copy;
};

struct scan {
    struct decoder *decoder;
    /* Where the dynamic symbols will be met again, in the full table. */
    bool has_twins;
    struct index dynamic_typeinfos, dynamic_vtables;
    struct shared_text version, library;
};

static void mark(struct decoder *decoder, const struct symbol *symbol, uint32_t value)
{
    if (symbol->number == NOT_BOUND)
        return;
    decoder->marks[symbol->number] = value;
    if (symbol->number >= decoder->mark_count)
        decoder->mark_count = (size_t)symbol->number + 1;
}

static bool share(struct decoder *decoder, struct shared_text *shared, const char *text)
{
    if (text == shared->source)
        return true;
    *shared = (struct shared_text){text, text ? arena_copy(decoder->arena, text) : nullptr};
    return !text || charge_budget(decoder, strlen(text));
}

static bool make_record(struct scan *scan, const struct symbol *symbol, size_t length,
                        zti_typeinfo *record)
{
    struct decoder *decoder = scan->decoder;
    if (!share(decoder, &scan->version, symbol->version) ||
        !share(decoder, &scan->library, symbol->library))
        return false;
    *record = (zti_typeinfo){
        .symbol = arena_copy_n(decoder->arena, symbol->name, length),
        .version = scan->version.copy,
        .library = scan->library.copy,
        .address = symbol->address,
        .size = symbol->size,
        .traits = symbol->traits,
        .letter = symbol->letter,
    };
    return arena_ok(decoder->arena, decoder->error);
}

/*
 * Sets `*index` to that of the record which the dynamic symbols already gave for this one, or else
 * to the one that it is about to get.
 */
static bool find_twin(struct scan *scan, struct index *dynamic, const record_vec *records,
                      const zti_typeinfo *record, size_t *index)
{
    *index = records->count;
    if (!scan->has_twins)
        return true;
    const bool is_dynamic = record->traits & ZTI_DYNAMIC;
    struct probe probe = index_probe(hash_text(record->symbol));
    size_t namesakes = 0;
    for (uint32_t i = 0; index_next(dynamic, &probe, &i); namesakes++) {
        zti_typeinfo *twin = &records->items[i];
        if (!is_dynamic && twin->address == record->address &&
            equal(twin->symbol, record->symbol) &&
            !((twin->traits ^ record->traits) & ZTI_DEFINED) &&
            (!record->version || same(record->version, twin->version))) {
            twin->traits |= record->version ? 0 : ZTI_PLAIN_IN_SYMTAB;
            *index = i;
            return true;
        }
    }
    return !is_dynamic || namesakes >= MOST_VERSIONS_OF_A_NAME ||
           index_add(dynamic, probe.hash, *index) || no_memory(scan->decoder->error);
}

static bool take_typeinfo(struct scan *scan, const struct symbol *symbol)
{
    struct decoder *decoder = scan->decoder;
    const record_vec *records = &decoder->module->records;
    if (decoder->options.depth == DEPTH_FUNDAMENTAL &&
        !fundamental_code(name_in(symbol->name), nullptr))
        return true;
    const struct span name = span_of(symbol->name);
    if (!charge_budget(decoder, name.size))
        return false;
    if (name.size == PREFIX_LENGTH || is_slot_symbol(name)) {
        decoder->module->target.relative_vtables |= span_ends(name, PROXY_SUFFIX);
        return true;
    }
    zti_typeinfo record;
    size_t index = 0;
    if (!make_record(scan, symbol, name.size, &record) ||
        !find_twin(scan, &scan->dynamic_typeinfos, records, &record, &index))
        return false;
    record.kind = kind_of_name(name_in(record.symbol));
    if (decoder->options.depth != DEPTH_NAMES)
        mark(decoder, symbol, (uint32_t)index + 1);
    return index < records->count || add_record(decoder, &record, symbol->place);
}

static void note_runtime_vtable(struct decoder *decoder, const struct symbol *symbol)
{
    const char *class_name = name_in(symbol->name);
    if (!starts_with(class_name, ABI_NAMESPACE) && !starts_with(class_name, IOS_FAILURE_CLASS))
        return;
    const char *name =
        arena_copy_n(decoder->arena, symbol->name, strnlen(symbol->name, LONGEST_VTABLE_NAME));
    const zti_kind kind = kind_of_vtable(name);
    if (!ends_with(name, "_type_infoE") && kind == ZTI_KIND_UNKNOWN)
        return;
    const bool is_linkable = image_is_object(decoder->image) || (symbol->traits & ZTI_DYNAMIC);
    mark(decoder, symbol, VTABLE_MARK + kind);
    if (symbol->traits & ZTI_DEFINED)
        add_runtime_vtable(decoder, (struct runtime_vtable){name, symbol->place, symbol->size});
    else if (kind != ZTI_KIND_UNKNOWN && is_linkable)
        decoder->module->imported_vtable = name;
    decoder->module->exports_runtime |=
        is_linkable && (symbol->traits & ZTI_DEFINED) && (symbol->traits & ZTI_GLOBAL);
}

static bool take_vtable_symbol(struct scan *scan, const struct symbol *symbol)
{
    struct decoder *decoder = scan->decoder;
    record_vec *records = &decoder->module->vtable_symbols;
    const struct span name = span_of(symbol->name);
    zti_typeinfo record;
    size_t index = 0;
    if (!charge_budget(decoder, name.size))
        return false;
    /* Clang gives each relative vtable a second, private name. */
    if (name.size == PREFIX_LENGTH || is_slot_symbol(name) || span_ends(name, ".local"))
        return true;
    return make_record(scan, symbol, name.size, &record) &&
           find_twin(scan, &scan->dynamic_vtables, records, &record, &index) &&
           (index < records->count ||
            (VEC_PUSH(records, record) && VEC_PUSH(&decoder->vtable_places, symbol->place)) ||
            no_memory(decoder->error));
}

static bool take_name_string(struct decoder *decoder, const struct symbol *symbol)
{
    if (!(symbol->traits & ZTI_DEFINED) || !(symbol->traits & ZTI_GLOBAL) ||
        strnlen(symbol->name, CODE_SIZE) == CODE_SIZE ||
        !fundamental_code(name_in(symbol->name), nullptr))
        return true;
    const struct span text = image_string(decoder->image, symbol->place, 2 * (size_t)CODE_SIZE);
    const struct name_string string = {
        arena_copy(decoder->arena, symbol->name),
        text.data ? arena_copy_n(decoder->arena, text.data, text.size) : nullptr};
    return VEC_PUSH(&decoder->module->name_strings, string) || no_memory(decoder->error);
}

static bool take_symbol(void *context, const struct symbol *symbol)
{
    struct scan *scan = context;
    const char letter = symbol->name[PREFIX_LENGTH - 1];
    if (letter == 'I')
        return take_typeinfo(scan, symbol);
    if (letter == 'S')
        return take_name_string(scan->decoder, symbol);
    if (letter == 'V')
        note_runtime_vtable(scan->decoder, symbol);
    return !(scan->decoder->options.flags & READ_VTABLE_SYMBOLS) ||
           take_vtable_symbol(scan, symbol);
}

/* The letters after _ZT. */
static const char *wanted_letters(const struct decoder *decoder)
{
    if (decoder->options.depth == DEPTH_FUNDAMENTAL && image_is_object(decoder->image))
        return "IVS";
    return decoder->options.flags & READ_VTABLE_SYMBOLS ? "IVTC" : "IV";
}

bool take_symbols(struct decoder *decoder)
{
    struct image *image = decoder->image;
    decoder->marks = calloc(image->bound_count + 1, sizeof *decoder->marks);
    /* Room that is never touched costs nothing, and growing into it by steps would. */
    const size_t likely =
        image->dynamic_count >= MANY_SYMBOLS && decoder->options.depth != DEPTH_FUNDAMENTAL
            ? image->dynamic_count / 4
            : 0;
    if (!decoder->marks || !VEC_RESERVE(&decoder->module->records, likely) ||
        !VEC_RESERVE(&decoder->places, likely))
        return no_memory(decoder->error);
    struct scan scan = {decoder, .has_twins = image->dynamic_count && image->has_symtab};
    const struct symbol_walk walk = {wanted_letters(decoder), take_symbol, &scan};
    const bool ok = image_walk_symbols(image, &walk, decoder->error);
    free(scan.dynamic_typeinfos.slots);
    free(scan.dynamic_vtables.slots);
    return ok;
}

#include "decode/name_symbols.h"

#include "abi/layout.h"
#include "base/names.h"
#include "base/str.h"
#include "decode/decode.h"
#include "format/format.h"

struct uses {
    size_t all, by_type_info;
};

struct finder {
    const struct module *module;
    struct image *image;
    const struct name_search *search;
    struct names names;    /* numbered as the records are */
    VEC(struct uses) uses; /* likewise */
    uint32_t *marks;       /* for each bound symbol, its record plus one */
    uint64_t copied;       /* bytes of names, since they may overlap */
    /* The names that the module hides though it exports their type_info, by place. */
    struct index doubtful;
    uint64_t low, high;
    zti_error *error;
};

static zti_typeinfo *record_number(const struct finder *finder, size_t number)
{
    return &finder->search->found->items[number];
}

static bool add_name(struct finder *finder, const char *name, zti_typeinfo record)
{
    enum { MOST_OVERLAP = 32 };
    const size_t length = strlen(name);
    finder->copied += length;
    if (finder->copied / MOST_OVERLAP > finder->image->bytes.size)
        return bad_input(finder->error, "damaged %s file: its names overlap",
                         finder->image->format->name);
    record.symbol = arena_join(finder->search->arena, NAME_PREFIX, name, length);
    return arena_ok(finder->search->arena, finder->error) &&
           ((names_add(&finder->names, name_in(record.symbol)) != NOT_FOUND &&
             VEC_PUSH(finder->search->found, record) && VEC_PUSH(&finder->uses, (struct uses){})) ||
            no_memory(finder->error));
}

static bool take_symbol(void *context, const struct symbol *symbol)
{
    struct finder *finder = context;
    if (!(symbol->traits & ZTI_DEFINED) || names_has(&finder->names, name_in(symbol->name)) ||
        pointer_at(finder->image, symbol->place).kind == POINTER_COPY)
        return true;
    if (symbol->number != NOT_BOUND)
        finder->marks[symbol->number] = (uint32_t)finder->names.list.count + 1;
    /* The image stays open, and its strings with it. */
    return add_name(finder, name_in(symbol->name),
                    (zti_typeinfo){.version = symbol->version,
                                   .address = symbol->place,
                                   .traits = symbol->traits});
}

static bool doubt(struct finder *finder, size_t number)
{
    const uint64_t place = record_number(finder, number)->address;
    finder->low = place < finder->low ? place : finder->low;
    finder->high = place >= finder->high ? place + 1 : finder->high;
    return index_add(&finder->doubtful, hash_number(place), number) || no_memory(finder->error);
}

static bool take_name_of(struct finder *finder, const zti_typeinfo *type_info)
{
    const struct layout layout = layout_of(&finder->image->target);
    const char *name = name_in(type_info->symbol);
    const struct pointer pointer = pointer_at(finder->image, type_info->address + layout.name);
    if (!pointer.has_place)
        return true;
    if (!names_has(&finder->names, name) &&
        !add_name(finder, name,
                  (zti_typeinfo){.address = pointer.place, .traits = ZTI_DEFINED | ZTI_UNNAMED}))
        return false;
    const size_t number = names_find(&finder->names, name);
    finder->uses.items[number].by_type_info++;
    return pointer.interposable || !(type_info->traits & ZTI_INTERPOSABLE) || doubt(finder, number);
}

/* Short words such as "Pi" are names of types too, but those of the runtime's own. */
static bool is_telling(struct span word)
{
    return word.size > 3 || (word.size > 1 && is_digit(word.data[0])) ||
           (word.size == 3 && !fundamental_code(word.data, nullptr));
}

static bool take_word(struct finder *finder, const struct region *region, size_t start, size_t end)
{
    const struct name_search *search = finder->search;
    const char *word = region->bytes.data + start;
    return !is_telling((struct span){word, end - start}) ||
           !search->is_type(search->context, word) || names_has(&finder->names, word) ||
           add_name(finder, word,
                    (zti_typeinfo){.address = region->place + start,
                                   .traits = ZTI_DEFINED | ZTI_UNNAMED});
}

/* An identifier may have these too, but then so may the end of the constant before it. */
static bool is_dollar_or_utf8(char c)
{
    enum { FIRST = 0x80, LAST = 0xf4 };
    return c == '$' || ((unsigned char)c >= FIRST && (unsigned char)c <= LAST);
}

/* The string that ends at `end`, with and without what only may be its start. */
static bool take_string_before(struct finder *finder, const struct region *region, size_t end)
{
    const char *const bytes = region->bytes.data;
    size_t start = end;
    while (start && is_identifier_char(bytes[start - 1]))
        start--;
    size_t wide_start = start;
    while (wide_start &&
           (is_identifier_char(bytes[wide_start - 1]) || is_dollar_or_utf8(bytes[wide_start - 1])))
        wide_start--;
    return take_word(finder, region, start, end) &&
           (wide_start == start || take_word(finder, region, wide_start, end));
}

/* With no branch, so that a compiler tests a whole block at once. */
static unsigned char may_end_a_name(const char *byte)
{
    return (byte[0] == 0) & ((unsigned char)byte[-1] >= '$') & ((unsigned char)byte[-2] >= '$');
}

/* Stripping leaves a hidden name as a mere string among the constants, which are mostly numbers. */
static bool take_bare_strings(struct finder *finder, const struct region *region)
{
    enum { SHORTEST_NAME = 2, BLOCK = 32 };
    const struct span bytes = fetched(finder->image->partial, region->bytes);
    for (size_t first = SHORTEST_NAME; first < bytes.size; first += BLOCK) {
        unsigned char has_end = bytes.size - first < BLOCK;
        if (!has_end)
            for (size_t i = 0; i < BLOCK; i++)
                has_end |= may_end_a_name(bytes.data + first + i);
        for (size_t end = first; has_end && end < first + BLOCK && end < bytes.size; end++)
            if (may_end_a_name(bytes.data + end) && !take_string_before(finder, region, end))
                return false;
    }
    return true;
}

static bool take_names(struct finder *finder)
{
    struct image *image = finder->image;
    const record_vec *records = &finder->module->records;
    bool ok =
        image_walk_symbols(image, &(struct symbol_walk){"S", take_symbol, finder}, finder->error);
    for (size_t i = 0; ok && i < records->count; i++)
        ok = !is_own(&records->items[i]) || take_name_of(finder, &records->items[i]);
    if (image->constants.size)
        return ok && take_bare_strings(finder, &image->constants);
    for (size_t i = 0; ok && i < image->regions.count; i++)
        ok = take_bare_strings(finder, &image->regions.items[i]);
    return ok;
}

static void count_reference_to(struct finder *finder, uint64_t place)
{
    struct probe probe = index_probe(hash_number(place));
    for (uint32_t i = 0; index_next(&finder->doubtful, &probe, &i);)
        if (record_number(finder, i)->address == place) {
            finder->uses.items[i].all++;
            return;
        }
}

static bool count_pointer(void *context, uint64_t, const struct pointer *pointer)
{
    struct finder *finder = context;
    const uint32_t mark = pointer->kind == POINTER_SYMBOL ? finder->marks[pointer->symbol] : 0;
    if (mark && pointer->interposable) {
        record_number(finder, mark - 1)->traits |= ZTI_INTERPOSABLE;
        finder->uses.items[mark - 1].all++;
    } else if (pointer->has_place) {
        count_reference_to(finder, pointer->place);
    }
    return true;
}

/* Position-independent x86-64 code reaches its own data by a 32-bit distance from the next
 * instruction. */
static void count_references_in_code(struct finder *finder)
{
    enum { DISTANCE_SIZE = 4 };
    const struct region *code = &finder->image->code;
    fetched(finder->image->partial, code->bytes);
    for (size_t end = DISTANCE_SIZE; end <= code->bytes.size; end++) {
        const uint64_t distance =
            load_uint(code->bytes.data + end - DISTANCE_SIZE, DISTANCE_SIZE, false);
        const uint64_t place = code->place + end + (uint64_t)sign_extend(distance, DISTANCE_SIZE);
        if (place >= finder->low && place < finder->high)
            count_reference_to(finder, place);
    }
}

/* A name that is bound by the loader can only be reached through a pointer, and those all show. */
static void mark_uses(struct finder *finder)
{
    const struct image *image = finder->image;
    const bool can_read_code = image->code.size && image->target.row->processor == X86_64;
    search_pointers(image, &(struct pointer_search){finder->low, finder->high, finder->marks,
                                                    image->bound_count, count_pointer, finder});
    if (can_read_code && finder->doubtful.count)
        count_references_in_code(finder);
    for (size_t i = 0; i < finder->uses.count; i++) {
        zti_typeinfo *record = record_number(finder, i);
        const struct uses uses = finder->uses.items[i];
        const bool is_counted = can_read_code || (record->traits & ZTI_INTERPOSABLE);
        if (!uses.by_type_info || uses.all > uses.by_type_info || !is_counted)
            record->traits |= NAME_USED_BY_CODE;
    }
}

bool find_name_symbols(const struct module *module, const struct name_search *search,
                       zti_error *error)
{
    struct image *image = decoder_image(module->decoder);
    struct finder finder = {module, image, search, .low = UINT64_MAX, .error = error};
    finder.marks = calloc(image->bound_count + 1, sizeof *finder.marks);
    const bool ok = (finder.marks || no_memory(error)) && take_names(&finder);
    if (ok)
        mark_uses(&finder);
    names_free(&finder.names);
    free(finder.uses.items);
    free(finder.marks);
    free(finder.doubtful.slots);
    return ok;
}

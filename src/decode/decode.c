#include "decode/decode.h"

#include "base/sort.h"
#include "decode/collect.h"
#include "decode/contents.h"
#include "decode/discover.h"
#include "decode/vptr.h"
#include "decode/vtable/vtables.h"

static bool holds_any(const struct module *module)
{
    for (size_t i = 0; i < module->records.count; i++)
        if (module->records.items[i].traits & ZTI_DEFINED)
            return true;
    return false;
}

/* Whether the symbols have told all that there is to tell at this depth. */
static bool needs_only_symbols(const struct decoder *decoder, enum depth depth)
{
    const struct module *module = decoder->module;
    if (decoder->runtime_vtable_count || decoder->image->kind == ZTI_MODULE_PROGRAM)
        return false;
    if (depth == DEPTH_FUNDAMENTAL)
        return !holds_any(module);
    if (depth == DEPTH_LINKAGE)
        return module->imported_vtable || image_is_object(decoder->image);
    return image_is_object(decoder->image) && !module->imported_vtable && !holds_any(module) &&
           !module->vtable_symbols.count;
}

static void mark_copies(const struct image *image, record_vec *records, const uint64_t *places)
{
    for (size_t i = 0; image->kind == ZTI_MODULE_PROGRAM && i < records->count; i++)
        if (places[i] != NO_PLACE && pointer_at(image, places[i]).kind == POINTER_COPY)
            records->items[i].traits = (records->items[i].traits | ZTI_COPIED) &
                                       (uint32_t)~(ZTI_EXPORTED | ZTI_OLD_VERSION);
}

static bool load_pointers(struct decoder *decoder)
{
    struct image *image = decoder->image;
    if (!image->format->load_pointers(image, decoder->error))
        return false;
    mark_copies(image, &decoder->module->records, decoder->places.items);
    mark_copies(image, &decoder->module->vtable_symbols, decoder->vtable_places.items);
    inspect_runtime_vtables(decoder);
    return true;
}

static bool find_unnamed(struct decoder *decoder)
{
    if (decoder->options.depth != DEPTH_FUNDAMENTAL)
        return discover(decoder);
    /* Even a reader of names must know of a runtime that stripping has left without any. */
    if (decoder->image->kind == ZTI_MODULE_PROGRAM && !decoder->image->has_symtab)
        find_unnamed_runtime_vtables(decoder);
    return true;
}

/* In order of place, which is the order of the relocations and of the pages. */
static bool read_all_contents(struct decoder *decoder)
{
    const record_vec *records = &decoder->module->records;
    VEC(struct keyed) wanted = {};
    bool ok = index_places(decoder);
    for (size_t i = 0; ok && i < records->count; i++)
        if (is_own(&records->items[i]) && decoder->places.items[i] != NO_PLACE)
            ok = VEC_PUSH(&wanted, ((struct keyed){decoder->places.items[i], i})) ||
                 no_memory(decoder->error);
    sort_keyed(wanted.items, wanted.count);
    for (size_t i = 0; ok && i < wanted.count; i++)
        ok = read_contents(decoder, wanted.items[i].index);
    free(wanted.items);
    return ok;
}

static bool (*const stages[])(struct decoder *) = {
    [STAGE_POINTERS] = load_pointers,
    [STAGE_DISCOVERY] = find_unnamed,
    [STAGE_CONTENTS] = read_all_contents,
};

bool decoder_advance(struct decoder *decoder, struct module *module, enum depth depth,
                     zti_error *error)
{
    decoder->module = module;
    const enum stage last = needs_only_symbols(decoder, depth)               ? STAGE_SYMBOLS
                            : depth == DEPTH_LINKAGE || depth == DEPTH_NAMES ? STAGE_DISCOVERY
                                                                             : STAGE_CONTENTS;
    decoder->error = error;
    while (decoder->stage < last)
        if (!stages[++decoder->stage](decoder))
            return false;
    return arena_ok(decoder->arena, error);
}

bool decoder_read_vtables(struct decoder *decoder, zti_error *error)
{
    /* An object whose contents were not worth reading has no vtables either. */
    if (decoder->stage != STAGE_CONTENTS)
        return true;
    decoder->stage = STAGE_VTABLES;
    decoder->error = error;
    return read_vtables(decoder) && arena_ok(decoder->arena, error);
}

struct decoder *decoder_open(struct module *module, struct arena *arena, struct image *image,
                             struct read_options options, zti_error *error)
{
    struct decoder *decoder = malloc(sizeof *decoder);
    if (!decoder) {
        image_close(image);
        (void)no_memory(error);
        return nullptr;
    }
    *decoder = (struct decoder){
        .module = module,
        .arena = arena,
        .image = image,
        .options = options,
        .error = error,
        .layout = layout_of(&image->target),
        .budget = budget_for(image),
    };
    if (take_symbols(decoder))
        return decoder;
    decoder_close(decoder);
    return nullptr;
}

struct image *decoder_image(const struct decoder *decoder)
{
    return decoder->image;
}

void decoder_close(struct decoder *decoder)
{
    if (!decoder)
        return;
    image_close(decoder->image);
    free(decoder->places.items);
    free(decoder->vtable_places.items);
    free(decoder->by_place.slots);
    free(decoder->marks);
    free(decoder);
}

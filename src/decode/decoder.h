/* What the stages of decoding share: the records so far, their places, and a budget. */
#ifndef ZTI_DECODE_DECODER_H
#define ZTI_DECODE_DECODER_H

#include "abi/layout.h"
#include "base/index.h"
#include "decode/module.h"
#include "format/format.h"

constexpr uint32_t VTABLE_MARK =
    UINT32_MAX - KIND_COUNT; /* plus the kind of type_info that it serves */
constexpr size_t NO_RECORD = SIZE_MAX;

enum { MOST_RUNTIME_VTABLES = 64 };

/* The last that was done. */
enum stage { STAGE_SYMBOLS, STAGE_POINTERS, STAGE_DISCOVERY, STAGE_CONTENTS, STAGE_VTABLES };

/* A vtable of one of the runtime's type_info classes. */
struct runtime_vtable {
    const char *symbol;
    uint64_t place, size;
};

struct decoder {
    struct module *module;
    struct arena *arena;
    struct image *image;
    struct read_options options;
    enum stage stage;
    zti_error *error;
    struct layout layout;
    VEC(uint64_t) places;        /* of each record */
    VEC(uint64_t) vtable_places; /* of each of the module's vtable_symbols */
    struct index by_place;       /* the first record at each place */
    size_t indexed;              /* records that by_place has seen */
    uint32_t *marks;   /* for each bound symbol: its record plus one, a VTABLE_MARK or 0 */
    size_t mark_count; /* past the last that is set */
    struct runtime_vtable runtime_vtables[MOST_RUNTIME_VTABLES];
    size_t runtime_vtable_count;
    bool checked_padding;
    /* Bytes left to read, or overlapping names and bases could cost the size squared. */
    uint64_t budget;
};

#define damaged_image(decoder, cause, ...)                                                         \
    bad_input((decoder)->error, "damaged %s file: " cause, (decoder)->image->format->name,         \
              __VA_ARGS__)

/* Both set the error, and give false. */
bool runs_past_section(struct decoder *decoder, const char *symbol);
bool unknown_relocation(struct decoder *decoder, const char *symbol, int64_t type, uint64_t offset);

uint64_t budget_for(const struct image *image);
bool charge_budget(struct decoder *decoder, uint64_t bytes);

bool add_record(struct decoder *decoder, const zti_typeinfo *record, uint64_t place);

/* Among the records that index_places() has seen. */
size_t record_at(const struct decoder *decoder, uint64_t place);
bool index_places(struct decoder *decoder);

/* The record of the type_info that it leads to, or NULL. */
zti_typeinfo *type_behind(const struct decoder *decoder, const struct pointer *pointer);

static inline uint64_t address_of_place(const struct image *image, uint64_t place)
{
    return image_is_object(image) ? place & UINT32_MAX : place;
}

#endif

/*
 * From an ELF image to records, in three steps: collect.c takes the symbols, discover.c finds the
 * objects that have none, and contents.c reads the fields. vtables.c serves the last two.
 */
#ifndef ZTI_DECODE_DECODER_H
#define ZTI_DECODE_DECODER_H

#include "abi/layout.h"
#include "base/sort.h"
#include "format/elf/pointers.h"
#include "input/module.h"

#define VTABLE_MARK (UINT32_MAX - KIND_COUNT) /* plus the kind of type_info that it serves */
#define NO_RECORD SIZE_MAX

enum {
    MOST_VTABLES = 64,
    LONGEST_VTABLE_NAME = 64,
    RELATIVE_SLOT = 4,
    RELATIVE_ADDRESS_POINT = 2 * RELATIVE_SLOT
};

/* A vtable of one of the runtime's type_info classes. */
struct vtable {
    const char *symbol;
    uint64_t place, size;
};

struct decoder {
    struct module *module;
    struct arena *arena;
    struct image *image;
    unsigned flags;
    zti_error *error;
    struct layout layout;
    VEC(uint64_t) places;  /* of each record */
    struct index by_place; /* the first record at each place */
    uint32_t *marks;       /* for each bound symbol: its record plus one, a VTABLE_MARK or 0 */
    size_t mark_count;     /* past the last that is set */
    struct vtable vtables[MOST_VTABLES];
    size_t vtable_count;
    bool checked_padding;
    size_t indexed;   /* records that by_place has seen */
    size_t touched;   /* objects read since pages were last released */
    size_t name_page; /* the offset of the furthest huge page that gave a name since then */
    /* Bytes left to read, or overlapping names and bases could cost the size squared. */
    uint64_t budget;
};

bool decode(struct module *module, struct arena *arena, struct image *image, unsigned flags,
            zti_error *error);

/* decode.c */
bool add_record(struct decoder *decoder, const zti_typeinfo *record, uint64_t place);
size_t record_at(const struct decoder *decoder, uint64_t place);
bool index_places(struct decoder *decoder);
bool charge_budget(struct decoder *decoder, uint64_t bytes);

/* These keep few pages of a large file in memory: one between steps, one for each object. */
void release(struct decoder *decoder);
void pace(struct decoder *decoder);

/* Names lie far apart and mostly in order, and the kernel may map a huge page for each. */
void release_behind(struct decoder *decoder, struct span name);

/* collect.c */
bool take_symbols(struct decoder *decoder);

/* vtables.c */
void add_vtable(struct decoder *decoder, struct vtable vtable);
const struct vtable *vtable_at(const struct decoder *decoder, uint64_t place);
void inspect_vtables(struct decoder *decoder);
void find_unnamed_vtables(struct decoder *decoder);
bool resolve_vptr(struct decoder *decoder, const struct pointer *vptr, zti_ref *ref);

/* discover.c */
bool discover(struct decoder *decoder);

/* contents.c */
bool read_contents(struct decoder *decoder, size_t index);

/* The string that `pointer` leads to; empty, with NULL data, if there is none. */
struct span string_behind(const struct decoder *decoder, const struct pointer *pointer);

/* The name string of the type_info at `place`, without GCC's `*`. */
struct span name_of_object(const struct decoder *decoder, uint64_t place);

/* A bound symbol's name, without any version. */
struct span bound_name(const struct decoder *decoder, uint32_t symbol);

#endif

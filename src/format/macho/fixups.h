/* What a linked file's opcodes and chains both come to: bound symbols, and marked words. */
#ifndef ZTI_FORMAT_MACHO_FIXUPS_H
#define ZTI_FORMAT_MACHO_FIXUPS_H

#include "format/macho/macho_image.h"

enum { FIXUP_STRIDE = 4 };

/* Sets `*number`, which is that of an earlier namesake if the name is special. */
bool add_bound_symbol(struct macho_image *image, struct bound_symbol symbol, uint32_t *number,
                      zti_error *error);

/* The number of a special name, or NOT_BOUND. */
uint32_t find_bound_symbol(const struct macho_image *image, const char *name);

/* Finds the file's own exports for the symbols that it has the loader look for everywhere. */
bool place_bound_symbols(struct macho_image *image, zti_error *error);

/* Whether a pointer at that offset in that segment would lie in the file. */
static inline bool segment_holds(const struct macho_image *image, size_t segment, uint64_t offset)
{
    return segment < image->segments.count &&
           span_holds(image->base.regions.items[segment].bytes, offset, image->word);
}

/* These take an offset in the file. */
static inline bool has_fixup(const struct macho_image *image, size_t offset)
{
    return offset % FIXUP_STRIDE == 0 &&
           (image->fixups[offset / FIXUP_STRIDE / 64] >> offset / FIXUP_STRIDE % 64 & 1);
}

static inline void mark_fixup(struct macho_image *image, size_t offset)
{
    /* A pointer in a packed struct is no part of any RTTI. */
    if (offset % FIXUP_STRIDE == 0)
        image->fixups[offset / FIXUP_STRIDE / 64] |= UINT64_C(1) << offset / FIXUP_STRIDE % 64;
}

#endif

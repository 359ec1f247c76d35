/* The symbol table, and with it the exports and imports of a linked file. */
#ifndef ZTI_FORMAT_MACHO_SYMBOLS_H
#define ZTI_FORMAT_MACHO_SYMBOLS_H

#include "format/macho/macho_image.h"

size_t symbol_count(const struct macho_image *image);

/* Whether the table names more than the loader's own tables do. */
bool has_own_symbols(const struct macho_image *image);

/* Of an object's symbol; NO_PLACE if it holds no bytes of it. */
uint64_t place_of_symbol(const struct macho_image *image, size_t index);

bool macho_walk_symbols(struct image *base, const struct symbol_walk *walk, zti_error *error);
struct span macho_bound_name(const struct image *base, uint32_t number);

#endif

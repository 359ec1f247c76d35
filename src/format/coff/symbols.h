/* Imports, exports and the symbol table, as the seam presents symbols. */
#ifndef ZTI_FORMAT_COFF_SYMBOLS_H
#define ZTI_FORMAT_COFF_SYMBOLS_H

#include "format/coff/coff_image.h"

bool coff_walk_symbols(struct image *base, const struct symbol_walk *walk, zti_error *error);
struct span coff_bound_name(const struct image *base, uint32_t number);
char coff_letter_at(const struct image *base, uint64_t place);

#endif

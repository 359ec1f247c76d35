/* The opcodes that told the loader what to rebase and bind, until chains took their place. */
#ifndef ZTI_FORMAT_MACHO_DYLD_INFO_H
#define ZTI_FORMAT_MACHO_DYLD_INFO_H

#include "format/macho/macho_image.h"

/* Fills in the bound symbols, and either the bindings or the imports and threads. */
bool read_bind_opcodes(struct macho_image *image, zti_error *error);

bool mark_rebases(struct macho_image *image, zti_error *error);

#endif

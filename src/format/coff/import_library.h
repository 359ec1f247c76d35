/*
 * An import library is an archive with a member for each export of a DLL, which defines __imp_NAME.
 * GNU ld makes them small objects, with the name of the DLL in the last. lld and Microsoft's
 * linker make them short records, each with that name.
 */
#ifndef ZTI_FORMAT_COFF_IMPORT_LIBRARY_H
#define ZTI_FORMAT_COFF_IMPORT_LIBRARY_H

#include "format/coff/coff_image.h"

bool coff_read_short_import(struct coff_image *image, struct arena *arena, zti_error *error);
bool coff_walk_short_import(const struct coff_image *image, const struct symbol_walk *walk);

/* Does nothing to an ordinary object. */
bool coff_read_long_import(struct coff_image *image, struct arena *arena, zti_error *error);

#endif

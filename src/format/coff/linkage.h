/* What a DLL or a program imports and exports. */
#ifndef ZTI_FORMAT_COFF_LINKAGE_H
#define ZTI_FORMAT_COFF_LINKAGE_H

#include "format/coff/coff_image.h"

bool coff_read_linkage(struct coff_image *image, struct arena *arena, zti_error *error);

/* Whether the name of any import begins so. */
bool coff_imports(const struct coff_image *image, const char *prefix);

#endif

/* PE/COFF, as MinGW uses it: objects, import libraries, DLLs and programs. */
#ifndef ZTI_FORMAT_COFF_COFF_FORMAT_H
#define ZTI_FORMAT_COFF_COFF_FORMAT_H

#include "format/format.h"

extern const struct format coff_format;

#endif

/* The sections that tell a linker an object is harmless. Without them a link is silently weaker. */
#ifndef ZTI_FORMAT_ELF_MARKINGS_H
#define ZTI_FORMAT_ELF_MARKINGS_H

#include "format/elf/builder.h"

void add_markings(struct builder *builder);

#endif

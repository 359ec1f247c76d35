/* The sections that tell a linker an object is harmless. Without them a link is silently weaker. */
#ifndef ZTI_ELF_MARKINGS_H
#define ZTI_ELF_MARKINGS_H

#include "elf/writer.h"

void add_markings(struct writer *writer);

#endif

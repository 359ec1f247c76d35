/* ELF, read and written through libelf. All that other folders see of it. */
#ifndef ZTI_FORMAT_ELF_ELF_FORMAT_H
#define ZTI_FORMAT_ELF_ELF_FORMAT_H

#include "format/format.h"

extern const struct format elf_format;

/* The target of a zti that is itself an ELF file. */
bool elf_host_target(zti_target *target, zti_error *error);

#endif

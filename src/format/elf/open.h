/* Opening an ELF file: its header, sections, segments and symbol table. */
#ifndef ZTI_FORMAT_ELF_OPEN_H
#define ZTI_FORMAT_ELF_OPEN_H

#include "format/image.h"

bool elf_open(struct image *base, const struct image_input *input, zti_error *error);
void elf_close(struct image *base);

#endif

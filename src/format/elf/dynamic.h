/* The dynamic section, read as the loader reads it, so that section headers do not matter. */
#ifndef ZTI_FORMAT_ELF_DYNAMIC_H
#define ZTI_FORMAT_ELF_DYNAMIC_H

#include "format/elf/elf_image.h"

/* Fills in the image's dynamic symbols, versions, dependencies and flags. */
bool dynamic_read(struct elf_image *image, struct arena *arena, zti_error *error);

/* The value of the first entry with this tag. */
bool dynamic_find(const struct elf_image *image, int64_t tag, uint64_t *value);

#endif

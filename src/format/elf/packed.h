/* The two delta-coded relocation formats, which libelf hands over as raw bytes. */
#ifndef ZTI_FORMAT_ELF_PACKED_H
#define ZTI_FORMAT_ELF_PACKED_H

#include "format/elf/relocations.h"

bool unpack_crel(struct relocation_table *table, struct span bytes, zti_error *error);
bool unpack_android(const struct elf_image *image, struct relocation_table *table,
                    struct span bytes, bool has_addends, zti_error *error);

#endif

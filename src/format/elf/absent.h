/* ELF files that look sound, though their data is compressed or is in another file. */
#ifndef ZTI_FORMAT_ELF_ABSENT_H
#define ZTI_FORMAT_ELF_ABSENT_H

#include "format/elf/elf_image.h"

/* Fails for such a file, which would pass as having no RTTI. Needs the sections and segments. */
bool check_data_is_here(const struct elf_image *image, zti_error *error);

#endif

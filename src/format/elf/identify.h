/* Which target an ELF file is for. */
#ifndef ZTI_FORMAT_ELF_IDENTIFY_H
#define ZTI_FORMAT_ELF_IDENTIFY_H

#include "format/elf/image.h"

/*
 * An ELF header cannot tell musl from glibc, or Fuchsia from Linux, so zti's objects say it in
 * their .comment: this mark, the triple, and any --long-double choice after a space.
 */
#define COMMENT_MARK "zti: "

/* The target's attribute sections point into the image. */
void image_identify(const struct image *image, zti_target *target);

/* Whether zti wrote all of the file. */
bool image_is_ours(const struct image *image);

#endif

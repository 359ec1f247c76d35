/* Which target an ELF file is for. */
#ifndef ZTI_FORMAT_ELF_IDENTIFY_H
#define ZTI_FORMAT_ELF_IDENTIFY_H

#include "format/elf/elf_image.h"

/*
 * An ELF header cannot tell musl from glibc, or Fuchsia from Linux, so zti's objects say it in
 * their .comment: this mark, the triple, and any --long-double choice after a space.
 */
#define COMMENT_MARK "zti: "

#define STACK_NOTE ".note.GNU-stack"

/* Settles the image's target, whose attributes go in `arena`, and whether zti wrote it. */
void identify(struct elf_image *image, struct arena *arena);

#endif

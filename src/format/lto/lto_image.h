/* An open LTO object, as the files of this folder share it. */
#ifndef ZTI_FORMAT_LTO_LTO_IMAGE_H
#define ZTI_FORMAT_LTO_LTO_IMAGE_H

#include "format/format.h"

#define damaged(error) bad_input(error, "damaged LTO object: its symbol table is invalid")

struct lto_symbol {
    const char *name; /* with the format's prefix */
    bool is_defined, is_weak, is_hidden;
};

struct lto_image {
    struct image base;
    VEC(struct lto_symbol) symbols; /* the global ones */
    struct arena names;
};

/* These two set the target too. */
bool read_bitcode(struct lto_image *image, zti_error *error);
bool read_gcc_object(struct lto_image *image, const struct image_input *input, zti_error *error);

bool is_bitcode(struct span bytes);
bool is_gcc_object(struct span bytes);

#endif

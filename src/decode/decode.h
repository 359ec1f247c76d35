/*
 * From an image to a module's records, in stages that a job takes only as far as it needs:
 * collect.c takes the symbols, discover.c finds the objects that have none, and contents.c reads
 * the fields. None of it knows a format.
 */
#ifndef ZTI_DECODE_DECODE_H
#define ZTI_DECODE_DECODE_H

#include "decode/module.h"
#include "format/image.h"

/* Takes the image, even on failure, and the symbols from it. `arena` holds the records' text. */
struct decoder *decoder_open(struct module *module, struct arena *arena, struct image *image,
                             struct read_options options, zti_error *error);

/* Goes on from where it stopped. The module may have moved; its records may move, and grow. */
bool decoder_advance(struct decoder *decoder, struct module *module, enum depth depth,
                     zti_error *error);

/* Once, after an advance to DEPTH_CONTENTS. */
bool decoder_read_vtables(struct decoder *decoder, zti_error *error);

struct image *decoder_image(const struct decoder *decoder);
void decoder_close(struct decoder *decoder);

#endif

/* A module from an object, library or program, and the questions that its open image answers. */
#ifndef ZTI_INPUT_READ_IMAGE_H
#define ZTI_INPUT_READ_IMAGE_H

#include "decode/module.h"
#include "format/format.h"

/* Fills in all but `info.path` and `info.member`. */
bool module_read_image(struct module *module, const struct format *format,
                       const struct image_input *input, struct read_options options,
                       zti_error *error);

/*
 * Decodes the rest of a module that was kept open, so that hidden copies and fields show. Its
 * records may move. Nothing is done for text, or a second time.
 */
bool module_load_contents(struct module *module, zti_error *error);

/* The first half of that: every type_info is there, but not its fields. */
bool module_load_unnamed(struct module *module, zti_error *error);

/* After which, the fields of one type_info that the module defines. */
bool module_load_record(struct module *module, size_t index, zti_error *error);

/* As module_load_contents, and then its `vtables`. It must have been read with READ_VTABLE_SYMBOLS.
 */
bool module_load_vtables(struct module *module, zti_error *error);

/* Every symbol of an image that was kept open. `visit` returns false if out of memory. */
bool module_symbols(const struct module *module, bool (*visit)(void *, const struct symbol *),
                    void *context, zti_error *error);

void module_free(struct module *module);

#endif

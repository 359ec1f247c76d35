/* A module from a symbol list or a log. */
#ifndef ZTI_INPUT_READ_TEXT_H
#define ZTI_INPUT_READ_TEXT_H

#include "decode/module.h"

/* Fills in all but `info.path` and `info.member`. */
bool module_read_text(struct module *module, struct arena *arena, struct span text,
                      struct read_options options, zti_error *error);

#endif

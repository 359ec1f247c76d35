/* Which slices of a file are read: all, or the one that `arch` picks if it is not NULL. */
#ifndef ZTI_INPUT_CHOOSE_SLICES_H
#define ZTI_INPUT_CHOOSE_SLICES_H

#include "decode/module.h"
#include "format/format.h"

/* Each is an object, a linked file or an archive. */
bool choose_universal_slices(struct span bytes, const char *arch, struct slices *slices,
                             zti_error *error);

/* `format` is that of a stub, or NULL. Text without slices is one slice, with no `arch`. */
bool choose_text_slices(struct span text, const struct format *format, struct read_options options,
                        struct slices *slices, zti_error *error);

/* A file for one of Apple's architectures is no answer to a question about another. */
bool check_arch(const zti_target *target, const char *arch, zti_error *error);

#endif

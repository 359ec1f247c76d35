/* The traits that only users of the library need, and that its own jobs work out on demand. */
#ifndef ZTI_INPUT_TRAITS_H
#define ZTI_INPUT_TRAITS_H

#include "decode/module.h"

/* For a module whose contents were read. */
void publish_traits(struct module *module);

#endif

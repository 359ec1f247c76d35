/* The header and the load commands. */
#ifndef ZTI_FORMAT_MACHO_COMMANDS_H
#define ZTI_FORMAT_MACHO_COMMANDS_H

#include "format/macho/macho_image.h"

/* Fills in the kind, target, linkage, regions and sections, and finds the tables. */
bool read_header_and_commands(struct macho_image *image, struct arena *arena, zti_error *error);

#endif

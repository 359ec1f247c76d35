/* What a linked file exports: a tree whose edges spell the names. */
#ifndef ZTI_FORMAT_MACHO_EXPORTS_TRIE_H
#define ZTI_FORMAT_MACHO_EXPORTS_TRIE_H

#include "format/macho/macho_image.h"

enum { LONGEST_EXPORT = 1 << 20 };

struct export
{
    struct span name; /* as the file spells it; it lasts until the next is visited */
    uint64_t address;
    uint64_t ordinal; /* of the library that it is passed on from */
    bool weak, absolute, reexported;
};

struct export_walk {
    const char *prefix;
    const char *letters; /* one of which must follow the prefix, or NULL for anything */
    bool (*visit)(void *context, const struct export *export); /* false once it has set the error */
    void *context;
};

bool walk_exports(const struct macho_image *image, const struct export_walk *walk,
                  zti_error *error);

/* Sets `*found`. The bytes that it reads are taken from `*budget`, and it fails if that runs out.
 */
bool find_export(const struct macho_image *image, const char *name, uint64_t *budget,
                 struct export *export, bool *found, zti_error *error);

/* For any number of calls to find_export. */
uint64_t lookup_budget(const struct macho_image *image);

#endif

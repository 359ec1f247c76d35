/* Chained fixups: each word that needs the loader says what it needs, and where the next one is. */
#ifndef ZTI_FORMAT_MACHO_CHAINS_H
#define ZTI_FORMAT_MACHO_CHAINS_H

#include "format/macho/macho_image.h"

enum link_kind { LINK_REBASE, LINK_BIND, LINK_NUMBER };

struct link {
    enum link_kind kind;
    uint64_t value;   /* the address, the addend or the number */
    uint32_t ordinal; /* among the imports */
    unsigned next;    /* how many bytes on; 0 ends the chain */
    bool is_signed;
};

/* Fills in the bound symbols and the imports. */
bool read_chain_imports(struct macho_image *image, zti_error *error);

/* Follows every chain, those of threaded binds too, and marks its links. */
bool mark_chains(struct macho_image *image, zti_error *error);

/* The word at `offset` in the file, in a segment that has chains. */
struct link link_at(const struct macho_image *image, const struct segment *segment, size_t offset);

#endif

/* An object to be written: named bytes with fixups, which each format puts in its own shape. */
#ifndef ZTI_FORMAT_OBJECT_H
#define ZTI_FORMAT_OBJECT_H

#include "abi/target.h"

enum fixup_role { FIXUP_VPTR, FIXUP_NAME, FIXUP_POINTEE, MOST_FIXUPS };

/* A pointer to a symbol. Symbols are numbered from 0: the imports, then the definitions. */
struct fixup {
    enum fixup_role role; /* for the targets that sign or tag some pointers */
    unsigned offset;
    size_t symbol;
    int64_t addend;
};

struct definition {
    const char *symbol; /* bare */
    struct span bytes;  /* zero under the fixups */
    unsigned alignment;
    struct fixup fixups[MOST_FIXUPS];
    unsigned fixup_count; /* 0 for a string */
};

struct object {
    const zti_target *target;
    zti_strings imports;
    const struct definition *definitions;
    size_t definition_count;
    bool strong, hidden;
    bool unique; /* one copy in a process, where the format can ask for that */
};

#endif

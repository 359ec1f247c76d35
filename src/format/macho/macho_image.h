/* What the parts of the Mach-O reader share. Every file that it reads is little-endian. */
#ifndef ZTI_FORMAT_MACHO_MACHO_IMAGE_H
#define ZTI_FORMAT_MACHO_MACHO_IMAGE_H

#include "base/index.h"
#include "format/format.h"
#include "format/macho/constants.h"

#define damaged(error, cause) bad_input(error, "damaged Mach-O file: " cause)

enum { MOST_SEGMENTS = 255, MOST_SECTIONS = 255 };

struct section {
    uint64_t address, size;
    struct span relocations;
    char letter;     /* that nm gives its local symbols */
    bool holds_data; /* not code, and not for a debugger */
    bool holds_code;
    bool is_table; /* of the linker, the unwinder or Objective-C */
};

/* What a linked file's region has beyond its bytes. */
struct segment {
    size_t offset;           /* in the file */
    unsigned pointer_format; /* of its chains; 0 if its words hold plain addresses */
    uint32_t last_pointer;   /* in a 32-bit chain, a larger target is a number */
    char *restored;          /* a copy of its bytes, with such numbers as the loader leaves them */
};

/* A symbol that the loader looks up. */
struct bound_symbol {
    const char *name; /* as the file spells it */
    uint64_t place;   /* of the file's own export of that name, or NO_PLACE */
    int ordinal;
    bool weak_import;
    bool is_import; /* not merely a definition that another may take the place of */
    bool listed;    /* by the walk that is under way */
};

enum binding_kind { BINDING_SYMBOL, BINDING_SECTION, BINDING_SIGNED, BINDING_UNKNOWN };

/* A bind opcode's work, an object's relocation, or without a place an import that chains name. */
struct binding {
    uint64_t place;
    int64_t addend;
    uint32_t target; /* a symbol, a section, or the type that is not known */
    enum binding_kind kind;
};

struct macho_image {
    struct image base;
    unsigned word;
    uint32_t flags;
    uint64_t header_address;
    VEC(struct section) sections; /* numbered from 1 */
    VEC(struct segment) segments; /* of a linked file, one for each region */

    struct span symbols, strings;
    struct span trie, rebases, binds, weak_binds, chains;
    bool has_loader_info;
    struct arena export_names;

    VEC(struct bound_symbol) bound;
    struct index bound_by_name;  /* of those that begin with __ZT, which are never repeated */
    VEC(struct binding) imports; /* by the ordinals in chains */
    VEC(struct binding) bindings;
    struct index by_place; /* of the bindings */
    VEC(uint64_t) threads; /* where arm64e's first kind of chain starts */
    uint64_t *fixups;      /* a bit for each 4 bytes of the file: a rebase or a link in a chain */
    bool pointers_are_loaded;
};

static inline const struct macho_image *as_macho(const struct image *image)
{
    return (const struct macho_image *)image;
}

static inline uint64_t load_word(const struct macho_image *image, const char *bytes)
{
    return image->word == 8 ? load_uint(bytes, 8, false) : load32(bytes);
}

static inline uint64_t bits_of(uint64_t value, unsigned first, unsigned count)
{
    return value >> first & ((UINT64_C(1) << count) - 1);
}

/* Whether a name as the file spells it is that of a type_info, a vtable or their kin. */
static inline bool is_special_name(const char *name)
{
    return name[0] == '_' && name[1] == '_' && name[2] == 'Z' && name[3] == 'T';
}

static inline const char *bare_name(const char *name)
{
    return name + (name[0] == '_');
}

#endif

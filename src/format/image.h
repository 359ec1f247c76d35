/*
 * One object, library or program in memory, as every format presents it.
 *
 * A "place" is an address in a linked file. In an object, it is the section's number times 2^32
 * plus the offset, so that the rest of zti need not care which it has.
 */
#ifndef ZTI_FORMAT_IMAGE_H
#define ZTI_FORMAT_IMAGE_H

#include "abi/target.h"
#include "base/arena.h"
#include "base/partial_copy.h"
#include "base/vec.h"

constexpr uint64_t NO_PLACE = UINT64_MAX;
constexpr uint32_t NOT_BOUND = UINT32_MAX;

/* The library of an import that the program itself is to provide. */
#define PROGRAM_AS_LIBRARY "the main executable"

/* GCC marks so an object that holds only its intermediate code, in whatever format. */
#define SLIM_LTO_SYMBOL "__gnu_lto_slim"
#define slim_lto_object(error)                                                                     \
    bad_input(error, "a slim LTO object, which holds no data yet; build it with "                  \
                     "-ffat-lto-objects or without -flto, or use the linked file")

#define separate_debug_file(error)                                                                 \
    bad_input(error, "a separate debug file, which holds no data; use the file it belongs to")

#define packed_file(error)                                                                         \
    bad_input(error, "a packed file, whose data appears only when it runs; unpack it, as with "    \
                     "upx -d, or use the file as it was linked")

enum { SECTION_SHIFT = 32, MOST_DEPENDENCIES = 4096 };

/* A section of an object, or a loaded part of a linked file. */
struct region {
    uint64_t place, size;
    struct span bytes; /* stops short of `size` where the rest is zeros */
};

struct dependency {
    const char *name;
    bool weak;       /* it may be absent */
    bool reexported; /* its exports count as this file's */
    bool only_c;     /* the file says what it takes from it, and none of that is C++ */
};

/* What a linked file asks of the loader. */
struct linkage {
    const char *soname; /* the name that others need it by */
    const struct dependency *dependencies;
    size_t dependency_count;
    zti_strings versions;        /* that it defines */
    const char *rpath, *runpath; /* directories between colons */
    zti_strings run_paths;       /* the same, where the format keeps them apart */
    const char *interpreter;
    bool no_default_paths;
    bool symbolic;         /* it looks for symbols in itself first */
    bool always_global;    /* it asks to be in the global scope, however it is opened */
    bool coalesces;        /* its exports take part when the loader merges weak definitions */
    bool is_import_member; /* one of the many objects that together stand for a DLL */
};

struct image_input {
    struct span bytes;
    struct arena *arena; /* for the linkage and the target's attributes, which outlive the image */
    const char *arch;    /* of the slice that is read, or NULL */
    struct partial_copy *partial; /* only for a format that `fetches` */
};

struct image {
    const struct format *format;
    struct span bytes;
    zti_module_kind kind;
    zti_target target;
    struct linkage linkage;
    VEC(struct region) regions;    /* in an object, one for each section number */
    struct region code, constants; /* of a linked file, where it says; else empty */
    unsigned clang_version;        /* the newest Clang that it says built any of it, or 0 */
    size_t bound_count;            /* of the symbols that pointers can refer to */
    size_t dynamic_count;          /* of those that the loader sees; a hint */
    unsigned address_digits;       /* as nm prints them; by default, those of a pointer */
    bool has_symtab;               /* it has symbols beyond what the loader needs */
    bool pure_slots_unbound;       /* a weak __cxa_pure_virtual was left null */
    bool relocates_code;           /* the search for pointers finds every address in its code too */
    bool ours;                     /* zti wrote all of it */
    uint64_t name_bytes;           /* that the walk under way has met */
    struct partial_copy *partial;  /* if set, a region's own bytes must be fetched() first */
};

struct symbol {
    const char *name; /* bare: as the ABI spells it, with no prefix or version */
    const char *version;
    const char *library; /* the dependency that is to provide it, where the file says */
    uint64_t place;      /* NO_PLACE if the file holds no bytes of it */
    uint64_t address;    /* as nm prints it */
    uint64_t size;
    uint32_t number; /* that pointers know it by, or NOT_BOUND */
    uint32_t traits; /* ZTI_DEFINED and its kin */
    char letter;     /* as nm prints it; only in a walk for RTTI */
};

/*
 * With `rtti`, visits the data whose names are _ZT and then one of its letters: the dynamic
 * symbols first, and then the full table, where they may come again. Without, visits each symbol of
 * the fullest table. The strings last as long as the image.
 */
struct symbol_walk {
    const char *rtti;
    bool (*visit)(void *context, const struct symbol *symbol); /* false once it has set the error */
    void *context;
    bool skims; /* the visitor reads few of the names, and has its own allowance for those */
};

enum pointer_kind {
    POINTER_NUMBER,  /* not relocated, where an address would have to be; null is one */
    POINTER_ADDRESS, /* to `place`, settled by the linker */
    POINTER_SYMBOL,  /* to `symbol` plus `number`, and to `place` if the image defines it */
    POINTER_COPY,    /* no pointer: the loader copies another module's object over this place */
    POINTER_UNKNOWN, /* relocated by the type `number`, which is not one for pointers */
    POINTER_OUTSIDE, /* the place is not in the image */
};

/* What a pointer carries beside its address. */
enum pointer_tags { TAG_NON_UNIQUE = 1, TAG_SIGNED = 2 };

/* The answer to the reader's one question: what does the pointer at this place refer to? */
struct pointer {
    enum pointer_kind kind;
    bool has_place;
    bool interposable; /* the loader may bind it to another module's definition */
    uint8_t tags;
    uint32_t symbol; /* below the image's bound_count */
    int64_t number;
    uint64_t place;
};

/* The question in reverse: which pointers lead into [low, high), or name a marked symbol? */
struct pointer_search {
    uint64_t low, high;
    const uint32_t *marks; /* by symbol number */
    size_t mark_count;
    bool (*visit)(void *context, uint64_t place, const struct pointer *pointer); /* false stops */
    void *context;
};

/* The region that holds `place`, or NULL. */
const struct region *image_region(const struct image *image, uint64_t place);

/* The file's bytes from `place` to the end of its region, which may not have been fetched. */
struct span image_rest(const struct image *image, uint64_t place);

/* How many bytes the file holds from `place` to the end of its region. */
uint64_t image_room(const struct image *image, uint64_t place);

/* At most `most` of those bytes. */
struct span image_bytes(const struct image *image, uint64_t place, uint64_t most);

/* The string at `place`, if it ends within `most` bytes; else empty, with NULL data. */
struct span image_string(const struct image *image, uint64_t place, size_t most);

/* False if the place is not in the file. */
bool image_uint(const struct image *image, uint64_t place, unsigned size, uint64_t *value);

static inline bool image_is_object(const struct image *image)
{
    return image->kind == ZTI_MODULE_OBJECT;
}

/* The letter that nm gives a global symbol, where a local one would have `letter`. */
static inline char global_letter(char letter)
{
    return (char)(letter == '?' ? letter : letter - 'a' + 'A');
}

static inline bool pointer_is_null(struct pointer pointer)
{
    return pointer.kind == POINTER_NUMBER && pointer.number == 0;
}

static inline bool walk_wants(const struct symbol_walk *walk, const char *name)
{
    return !walk->rtti || (name[0] == '_' && name[1] == 'Z' && name[2] == 'T' && name[3] &&
                           strchr(walk->rtti, name[3]));
}

/* Symbols may share one name, which must not multiply the work. False once they have. */
static inline bool charge_name(struct image *image, size_t length)
{
    enum { MOST_COPIES = 32 };
    image->name_bytes += length;
    return image->name_bytes / MOST_COPIES <= image->bytes.size;
}

static inline bool search_marks(const struct pointer_search *search, uint32_t symbol)
{
    return symbol < search->mark_count && search->marks[symbol];
}

static inline bool search_wants(const struct pointer_search *search, const struct pointer *pointer)
{
    return (pointer->kind == POINTER_SYMBOL && search_marks(search, pointer->symbol)) ||
           (pointer->has_place && pointer->place >= search->low && pointer->place < search->high);
}

/* Visits the pointer if it is wanted. False if that stops the search. */
static inline bool search_offer(const struct pointer_search *search, uint64_t place,
                                struct pointer pointer)
{
    return !search_wants(search, &pointer) || search->visit(search->context, place, &pointer);
}

#endif

/* The vtables of a file that was read with ZTI_READ_VTABLES. */
#ifndef ZTI_VTABLE_H
#define ZTI_VTABLE_H

#include <zti/file.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum zti_vtable_kind {
    ZTI_VTABLE,              /* _ZTV */
    ZTI_CONSTRUCTION_VTABLE, /* _ZTC: of a base, while the object around it is being built */
    ZTI_VTT                  /* _ZTT: the vptrs that constructors use meanwhile */
} zti_vtable_kind;

/* A group is one table or more. Each has offsets, an offset-to-top, a type_info, then functions. */
typedef enum zti_role {
    ZTI_ROLE_OFFSET, /* a vcall or vbase offset */
    ZTI_ROLE_OFFSET_TO_TOP,
    ZTI_ROLE_RTTI,
    ZTI_ROLE_FUNCTION,
    ZTI_ROLE_VPTR /* in a VTT */
} zti_role;

/* Both give NULL for a value past the last. */
const char *zti_vtable_kind_name(zti_vtable_kind kind);
const char *zti_role_name(zti_role role);

/* Bits of zti_entry.flags. A pointer with neither a symbol nor an address is null. */
enum {
    ZTI_ENTRY_HAS_ADDRESS = 1 << 0, /* it leads to a place in this file */
    ZTI_ENTRY_PURE = 1 << 1,
    ZTI_ENTRY_DELETED = 1 << 2,
    ZTI_ENTRY_THUNK = 1 << 3,
    ZTI_ENTRY_FOLDED =
        1 << 4,               /* different functions share the address; `symbol` is the likeliest */
    ZTI_ENTRY_VBASE = 1 << 5, /* an offset is this or the next, if the type_info tell which */
    ZTI_ENTRY_VCALL = 1 << 6,
    ZTI_ENTRY_UNSURE = 1 << 7, /* a zero that may be a null function, or the next table's offset */
    ZTI_ENTRY_WEAK = 1 << 8,   /* this file defines the function weakly, as it does inline ones */
    ZTI_ENTRY_SOLE = 1 << 9    /* of the folded functions, no other is of the class or its bases */
};

typedef struct zti_entry {
    uint32_t offset; /* in bytes, from the start of the group */
    zti_role role;
    uint32_t flags;
    const char *symbol; /* that a pointer leads to, or NULL */
    uint64_t address;   /* the same, as nm prints it */
    int64_t value;      /* of an offset; of a vptr, how far into `symbol` it points */
} zti_entry;

/* Bits of zti_vtable.flags. */
enum {
    ZTI_VTABLE_HAS_ENTRIES =
        1 << 0,                   /* its bytes were read: it is no import, and no name in a list */
    ZTI_VTABLE_RELATIVE = 1 << 1, /* its entries are 32-bit distances */
    ZTI_VTABLE_OPEN_START = 1 << 2, /* nothing shows where it starts, so offsets may be missing */
    ZTI_VTABLE_OPEN_END = 1 << 3    /* nothing shows where it ends, so functions may be missing */
};

typedef struct zti_vtable {
    /*
     * What it has in common with a type_info: symbol, version, address, size, traits, letter and
     * library. With ZTI_UNNAMED, the symbol is made from the name string of its class.
     */
    zti_typeinfo head;
    zti_vtable_kind kind;
    uint32_t flags;
    const zti_typeinfo *typeinfo; /* of its class, in the same module, or NULL */
    const char *complete; /* of an unnamed construction vtable: the _ZTI of the whole, or NULL */
    size_t entry_count;
} zti_vtable;

/* Both give NULL past the end. */
const zti_vtable *zti_module_vtable(const zti_module *module, size_t index);
const zti_entry *zti_vtable_entry(const zti_vtable *vtable, size_t index);

#ifdef __cplusplus
}
#endif

#endif

/* Fundamental types and their names. */
#ifndef ZTI_TYPES_H
#define ZTI_TYPES_H

#include <zti/target.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct zti_type {
    const char *spelling;
    const char *code;
    unsigned size, alignment; /* 0 for void and the sizeless vector types */
    const char *format;       /* of a floating-point type, else NULL */
    bool storage_only;
    bool available;      /* false if only its type_info exists on this target */
    const char *sets[6]; /* the sets that hold it; NULL ends the list */
    ZTI_RESERVED(2);
} zti_type;

typedef struct zti_type_list {
    const zti_type *items;
    size_t count;
} zti_type_list;

/* The types of a set ("core", "abi", "gcc", "clang" or "all"), or with NULL, of the target. */
zti_type_list *zti_types(const zti_target *target, const char *set, zti_error *error);
void zti_type_list_free(zti_type_list *list);

enum {
    ZTI_MANGLE_SYMBOL = 1 /* give the _ZTI symbol, dropping top-level qualifiers as typeid does */
};

/* "const _Float16 *" gives "PKDF16_". */
char *zti_mangle(const zti_target *target, const char *spelling, unsigned flags, zti_error *error);

enum {
    ZTI_DEMANGLE_TYPE = 1,   /* leave out "typeinfo for" */
    ZTI_DEMANGLE_VERBOSE = 2 /* spell out std::istream and its kin, as c++filt does */
};

/*
 * Demangles a bare type name or a symbol, keeping any @VERSION. A name that would cost too much
 * comes back unchanged; one that is malformed fails with ZTI_BAD_ARGUMENT.
 */
char *zti_demangle(const char *name, unsigned flags, zti_error *error);

#ifdef __cplusplus
}
#endif

#endif

/* Reading the type_info of a file. */
#ifndef ZTI_FILE_H
#define ZTI_FILE_H

#include <zti/base.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum zti_kind {
    ZTI_KIND_UNKNOWN,
    ZTI_KIND_FUNDAMENTAL,
    ZTI_KIND_POINTER,
    ZTI_KIND_MEMBER_POINTER,
    ZTI_KIND_ARRAY,
    ZTI_KIND_FUNCTION,
    ZTI_KIND_ENUM,
    ZTI_KIND_CLASS,    /* no bases */
    ZTI_KIND_SI_CLASS, /* one public, non-virtual base at offset 0 */
    ZTI_KIND_VMI_CLASS /* any other bases */
} zti_kind;

/* NULL for a value past the last kind. */
const char *zti_kind_name(zti_kind kind);

/* A pointer, as a symbol plus an offset. With no symbol, `offset` is the pointer's raw value. */
typedef struct zti_ref {
    const char *symbol;
    int64_t offset;
} zti_ref;

typedef struct zti_typeinfo zti_typeinfo;

typedef struct zti_base {
    const char *symbol;
    const zti_typeinfo *typeinfo; /* its record in the same module, or NULL */
    int64_t offset; /* in the object; for a virtual base, of the vtable slot that holds it */
    bool is_virtual;
    bool is_public;
    ZTI_RESERVED(1);
} zti_base;

/* Bits of zti_typeinfo.traits. */
enum {
    ZTI_DEFINED = 1 << 0,
    ZTI_GLOBAL = 1 << 1, /* the binding is not local */
    ZTI_WEAK = 1 << 2,
    ZTI_EXPORTED = 1 << 3,        /* defined, and visible outside the library it is or will be in */
    ZTI_DYNAMIC = 1 << 4,         /* in the dynamic symbol table */
    ZTI_COPIED = 1 << 5,          /* an import that a copy relocation makes look defined */
    ZTI_UNNAMED = 1 << 6,         /* has no symbol: `symbol` is "_ZTI" plus the name string */
    ZTI_OLD_VERSION = 1 << 7,     /* defined as name@VERSION, which new links cannot use */
    ZTI_PLAIN_IN_SYMTAB = 1 << 8, /* the full symbol table names it without its version */
    ZTI_INTERPOSABLE = 1 << 9,    /* the module's own uses of it go through the loader */
    ZTI_NAME_INTERPOSABLE = 1 << 10, /* and so does its name pointer */
    ZTI_NAME_IMPORTED = 1 << 11,     /* `name` is the symbol that the name pointer imports */
    ZTI_POINTEE_UNNAMED = 1 << 12,   /* the pointee has no symbol of its own */
    ZTI_RESTRICTED = 1 << 13,        /* its visibility is hidden, internal or protected */
    ZTI_INCOMPLETE = 1 << 14,        /* a local stand-in for an incomplete class, or its pointer */
    /*
     * The type belongs to one source file, so a namesake elsewhere is another type: it is, or is
     * made from, a type of an anonymous namespace, of a static function or of main. A shallow read
     * sets neither this nor the next.
     */
    ZTI_PRIVATE = 1 << 15,
    ZTI_LAMBDA = 1 << 16,     /* it is, or is made from, the type of a lambda */
    ZTI_UNIQUE = 1 << 17,     /* the loader keeps one copy in the process, whatever its scope */
    ZTI_NON_UNIQUE = 1 << 18, /* its name pointer is tagged, so that names compare as strings */
    ZTI_ODD_VPTR = 1 << 19,   /* `vptr` is not what the ABI prescribes for any kind */
    ZTI_FORWARDED =
        1 << 20, /* its bytes are another library's: a stub, or if undefined a re-export */
    ZTI_DLLIMPORT = 1 << 21,  /* the file names the pointer to it, as __imp_ plus the symbol */
    ZTI_OPTIONAL = 1 << 22,   /* the list that names it says that it may be absent */
    ZTI_SIGNED_VPTR = 1 << 23 /* by pointer authentication */
};

/* One type_info. The fields from `name` on are set if its bytes were read. */
struct zti_typeinfo {
    const char *symbol;  /* mangled, without version */
    const char *version; /* or NULL */
    uint64_t address;
    uint64_t size;
    uint32_t traits;
    char letter; /* as nm prints it */
    zti_kind kind;
    const char *name; /* the name string, or NULL if the pointer leads to none */
    zti_ref vptr;
    zti_ref pointee;       /* of pointers and pointers to member */
    const char *member_of; /* of pointers to member: the symbol of the class */
    const zti_base *bases;
    uint32_t base_count;
    uint32_t flags;      /* __flags, where the kind has them */
    const char *library; /* of an import: the dependency that is to provide it, if the file says */
    ZTI_RESERVED(1);
};

typedef enum zti_module_kind {
    ZTI_MODULE_OBJECT,
    ZTI_MODULE_LIBRARY,
    ZTI_MODULE_PROGRAM,
    ZTI_MODULE_LIST, /* a symbol list: names only */
    ZTI_MODULE_LOG   /* a linker's log: undefined names only */
} zti_module_kind;

/* One object, linked file or list. Archives and linker scripts hold several. */
typedef struct zti_module {
    const char *path;
    const char *member; /* the name within an archive, or NULL */
    zti_module_kind kind;
    const char *triple;      /* NULL for text */
    unsigned address_digits; /* nm's width for an address */
    const zti_typeinfo *typeinfos;
    size_t typeinfo_count;
    const char *symbol_prefix; /* what its format puts before every symbol: "" or "_" */
    const char *arch;          /* its slice of a universal file or a stub, or NULL */
} zti_module;

/* How a job reads its files. */
enum {
    /*
     * Map files instead of copying them, which is much faster on large ones. The caller must
     * then handle SIGBUS, which is raised if a file shrinks while it is read.
     */
    ZTI_READ_MAPPED = 1,
    /* For zti_file_read: find every type_info, but do not read the bytes of those with symbols. */
    ZTI_READ_SHALLOW = 2,
    /* For zti_file_read: read the vtables too (see vtable.h). It overrides ZTI_READ_SHALLOW. */
    ZTI_READ_VTABLES = 4,
    /* With ZTI_READ_VTABLES: only where each is, which is faster. zti_diff then compares none. */
    ZTI_READ_NO_ENTRIES = 8
};

typedef struct zti_file zti_file;

/* Reads an object, linked file, archive, linker script, list or baseline. "-" is standard input. */
zti_file *zti_file_read(const char *path, unsigned read_flags, zti_error *error);

/* The same, but of a universal file or a stub only one slice, such as "arm64". NULL means all. */
zti_file *zti_file_read_arch(const char *path, const char *arch, unsigned read_flags,
                             zti_error *error);
void zti_file_free(zti_file *file);

enum { ZTI_MOST_ARCHS = 16 };

/*
 * Names the slices of a universal file or a stub, for the jobs that take one at a time. Gives how
 * many there are: 0 for any other file, and for one that cannot be read.
 */
size_t zti_file_archs(const char *path, const char *archs[ZTI_MOST_ARCHS]);

/* NULL past the end. */
const zti_module *zti_file_module(const zti_file *file, size_t index);

/* Sorts as nm does: by symbol, or by address with the undefined first. Ties keep their order. */
bool zti_sort(const zti_typeinfo **records, size_t count, bool by_address, zti_error *error);

#ifdef __cplusplus
}
#endif

#endif

/*
 * libzti: C++ run-time type information under the Itanium ABI.
 *
 * Errors     A call that can fail returns false or NULL and fills in its zti_error, which may be
 *            NULL. The library never prints or exits. What is wrong with a file that could be
 *            read is not a failure: it is a finding in a report.
 * Ownership  A pointer to non-const that a call returns is yours. Release it with the matching
 *            zti_*_free, or with zti_free for text and bytes; all of these accept NULL. A pointer
 *            to const lives as long as the object it came from. Arguments are never kept.
 * Options    Zero is the default for every field of an options struct.
 * Threads    There is no shared state, and objects do not change once made. Any number of threads
 *            may call the library, and read the same object, at once.
 * Text       Names and paths are raw bytes from the input. Escape them before you show them.
 */
#ifndef ZTI_ZTI_H
#define ZTI_ZTI_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Basics ------------------------------------------------------------------------------- */

typedef enum zti_status {
    ZTI_OK,
    ZTI_BAD_ARGUMENT, /* an unknown type, set or target, or options that contradict each other */
    ZTI_BAD_INPUT,    /* a file that cannot be read or judged */
    ZTI_BAD_OUTPUT,   /* output that cannot be written */
    ZTI_NO_MEMORY
} zti_status;

typedef struct zti_error {
    zti_status status;
    char message[4096]; /* one line that names the file and the cause */
} zti_error;

typedef struct zti_strings {
    const char *const *items;
    size_t count;
} zti_strings;

const char *zti_version(void);
void zti_free(void *memory);

/* The candidate that `word` is most likely a slip for, or NULL if none is close. */
const char *zti_suggest(const char *word, zti_strings candidates);

/* ---- Targets ------------------------------------------------------------------------------ */

typedef struct zti_target zti_target;

/* With neither `triple` nor `like`, the target is that of a job's inputs, or else the host. */
typedef struct zti_target_options {
    const char *triple;      /* as GCC, Clang, Debian or Fedora spell it */
    const char *like;        /* an ELF file to be link-compatible with */
    const char *cpu;         /* an AMD GPU processor, such as "gfx90a" or "gfx90a:xnack+" */
    const char *aux_triple;  /* the host of an offload device */
    const char *long_double; /* "64", "ibm" or "ieee" */
} zti_target_options;

typedef struct zti_target_facts {
    const char *triple;        /* the canonical spelling */
    const char *object_format; /* "ELF", "Mach-O", "COFF" or "WebAssembly" */
    const char *no_object;     /* why zti writes no object for it, or NULL if it does */
    unsigned pointer_size;
    bool big_endian;
    unsigned vptr_offset;    /* how far into its vtable a vptr points */
    const char *long_double; /* the mangled code */
    int flt_eval_method;
    /* For ELF only. */
    unsigned elf_class; /* 32 or 64 */
    unsigned elf_machine;
    unsigned elf_osabi;
    uint32_t elf_flags;
    const char *relocation; /* the type that fills a pointer */
    bool rela;
    /* For AMD GPUs only. */
    const char *cpu;       /* the canonical name, or NULL */
    const char *macros[6]; /* the float macros that the processor defines; NULL ends the list */
} zti_target_facts;

zti_target *zti_target_new(const zti_target_options *options, zti_error *error);
void zti_target_free(zti_target *target);
zti_target_facts zti_target_describe(const zti_target *target);

/* Enumerate the known triples, and a target's processors. Both return NULL past the end. */
const char *zti_target_triple_at(size_t index);
const char *zti_target_cpu_at(const zti_target *target, size_t index);

/* ---- Types and their names ---------------------------------------------------------------- */

typedef struct zti_type {
    const char *spelling;
    const char *code;
    unsigned size, alignment; /* 0 for void and the sizeless vector types */
    const char *format;       /* of a floating-point type, else NULL */
    bool storage_only;
    bool available;      /* false if only its type_info exists on this target */
    const char *sets[6]; /* the sets that hold it; NULL ends the list */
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

/* ---- Writing type_info -------------------------------------------------------------------- */

typedef enum zti_format {
    ZTI_FORMAT_OBJECT,
    ZTI_FORMAT_ARCHIVE,
    ZTI_FORMAT_C,
    ZTI_FORMAT_VERSION_SCRIPT,
    ZTI_FORMAT_LIST
} zti_format;

/* Give one of the two. `types` holds spellings or codes between commas; "" selects none. */
typedef struct zti_selection {
    const char *set;
    const char *types;
} zti_selection;

typedef struct zti_emit_options {
    zti_selection selection;
    zti_format format;
    bool strong;              /* global binding, not weak and COMDAT */
    bool hidden;              /* hidden visibility */
    const char *version_node; /* the name of a version script's node; anonymous by default */
} zti_emit_options;

/* The bytes of a file with the type_info of X, X* and X const* for each selected X. */
void *zti_emit(const zti_target *target, const zti_emit_options *options, size_t *size,
               zti_error *error);

/* Replaces `path` once all the bytes are written. "-" is standard output. */
bool zti_write_file(const char *path, const void *bytes, size_t size, zti_error *error);

/* ---- Reading type_info -------------------------------------------------------------------- */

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
    ZTI_INCOMPLETE = 1 << 14         /* a local stand-in for an incomplete class, or its pointer */
};

/* One type_info. The fields from `name` on are set if its bytes were read. */
struct zti_typeinfo {
    const char *symbol;  /* mangled, without version */
    const char *version; /* or NULL */
    uint64_t address;
    uint64_t size;
    uint16_t traits;
    char letter; /* as nm prints it */
    zti_kind kind;
    const char *name; /* the name string, or NULL if the pointer leads to none */
    zti_ref vptr;
    zti_ref pointee;       /* of pointers and pointers to member */
    const char *member_of; /* of pointers to member: the symbol of the class */
    const zti_base *bases;
    uint32_t base_count;
    uint32_t flags; /* __flags, where the kind has them */
};

typedef enum zti_module_kind {
    ZTI_MODULE_OBJECT,
    ZTI_MODULE_LIBRARY,
    ZTI_MODULE_PROGRAM,
    ZTI_MODULE_LIST, /* a symbol list: names only */
    ZTI_MODULE_LOG   /* a linker's log: undefined names only */
} zti_module_kind;

/* One ELF file or list. Archives and linker scripts hold several. */
typedef struct zti_module {
    const char *path;
    const char *member; /* the name within an archive, or NULL */
    zti_module_kind kind;
    const char *triple;      /* NULL for text */
    unsigned address_digits; /* nm's width for an address */
    const zti_typeinfo *typeinfos;
    size_t typeinfo_count;
} zti_module;

/* How a job reads its files. */
enum {
    /*
     * Map files instead of copying them, which is much faster on large ones. The caller must
     * then handle SIGBUS, which is raised if a file shrinks while it is read.
     */
    ZTI_READ_MAPPED = 1,
    /* For zti_file_read: find every type_info, but do not read the bytes of those with symbols. */
    ZTI_READ_SHALLOW = 2
};

typedef struct zti_file zti_file;

/* Reads an ELF file, archive, linker script or symbol list. "-" is standard input. */
zti_file *zti_file_read(const char *path, unsigned read_flags, zti_error *error);
void zti_file_free(zti_file *file);

/* NULL past the end. */
const zti_module *zti_file_module(const zti_file *file, size_t index);

/* Sorts as nm does: by symbol, or by address with the undefined first. Ties keep their order. */
bool zti_sort(const zti_typeinfo **records, size_t count, bool by_address, zti_error *error);

/* ---- Reports ------------------------------------------------------------------------------ */

typedef enum zti_severity { ZTI_NOTE, ZTI_WARNING, ZTI_ERROR } zti_severity;

const char *zti_severity_name(zti_severity severity);

/* `expected`, `found`, `cure` and `command` may be NULL. */
typedef struct zti_finding {
    const char *code; /* "missing", "flags", "split-identity", ... */
    zti_severity severity;
    bool allowed; /* made a note by the policy */
    const char *file;
    const char *symbol; /* "" for a finding about a whole file, as are the next two */
    const char *type;   /* in C++ spelling */
    const char *family; /* X, where the type is X, X* or X const*; else the type */
    const char *message;
    const char *expected, *found;
    const char *cure;    /* advice */
    const char *command; /* a shell command that the advice refers to */
} zti_finding;

typedef struct zti_report {
    const zti_finding *findings;
    size_t finding_count;
    size_t errors, warnings, notes;
    zti_strings failures; /* inputs that could not be judged, each with the reason */
    /* From zti_verify. */
    const char *file;
    const char *triple;
    const char *assumption; /* what had to be guessed about the target, or NULL */
    const char *command;    /* writes an object that mends the errors, or NULL */
    bool names_only;
    size_t required, present; /* symbols of the set */
    /* From zti_audit. */
    size_t module_count;
} zti_report;

void zti_report_free(zti_report *report);

typedef struct zti_policy {
    bool strict;       /* warnings are errors */
    zti_strings allow; /* codes, types and symbols whose findings are notes */
} zti_policy;

/* ---- Verifying a runtime ------------------------------------------------------------------ */

typedef struct zti_verify_options {
    zti_target_options target;
    zti_selection selection; /* the "abi" set by default */
    bool exact;              /* a fundamental type outside the set is an error */
    zti_strings with;        /* support objects, linked ahead of the file */
    const char *cxx;         /* with a NULL path: judge the runtime that this compiler links */
    zti_policy policy;
    unsigned read_flags;
} zti_verify_options;

zti_report *zti_verify(const char *path, const zti_verify_options *options, zti_error *error);

/* ---- Comparing two files ------------------------------------------------------------------ */

typedef struct zti_change {
    const char *change; /* "added", "removed", "moved" or "changed" */
    const char *symbol;
    const char *field; /* "version", "bases", "flags", ...; NULL if added or removed */
    const char *before, *after;
} zti_change;

typedef struct zti_changes {
    const zti_change *items;
    size_t count;
    bool names_only; /* one side is a list */
} zti_changes;

/* Changes in order of symbol. They do not refer to the two files. */
zti_changes *zti_diff(const zti_file *before, const zti_file *after, zti_error *error);
void zti_changes_free(zti_changes *changes);

/* ---- Explaining and mending links --------------------------------------------------------- */

/*
 * What a link, or a process, is made of. Without `runtimes`, objects are judged against the
 * runtime of `cxx`, and linked files against their own dependencies. Asking that compiler is the
 * only time the library starts a process.
 */
typedef struct zti_link {
    zti_strings inputs;       /* objects, archives, linked files and linker logs */
    zti_strings runtimes;     /* files that stand for the C++ runtime */
    const char *cxx;          /* a compiler and its flags; by default $CXX, else "c++" */
    zti_strings plugins;      /* libraries opened with RTLD_LOCAL */
    const char *sysroot;      /* the root of a foreign target's files */
    const char *library_path; /* as LD_LIBRARY_PATH */
    unsigned read_flags;
} zti_link;

zti_report *zti_audit(const zti_link *link, const zti_policy *policy, zti_error *error);

typedef struct zti_fix_options {
    zti_link link; /* with no inputs or selection: all that the compiler may expect */
    zti_target_options target;
    zti_selection selection; /* needed too: these types, or what compilers expect of this set */
    const char *output;      /* where the result will go, so that an old one is not an input */
} zti_fix_options;

/* What to pass to zti_emit, and what that will not mend. */
typedef struct zti_gap {
    const zti_target *target;
    const char *types;        /* for zti_selection */
    zti_strings spellings;    /* the same types, for people */
    const char *runtime;      /* the file they are absent from, or NULL if a log alone decided */
    const char *caveat;       /* something that the user should know, or NULL */
    const char *link_command; /* how to link the output, with "..." for the user's own files */
    /* If the runtime compares addresses: makes the one shared copy that libraries must use. */
    const char *share_command;
    const zti_report *report;
} zti_gap;

zti_gap *zti_find_gap(const zti_fix_options *options, zti_error *error);
void zti_gap_free(zti_gap *gap);

#ifdef __cplusplus
}
#endif

#endif

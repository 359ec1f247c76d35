/* One ELF file or text, lifted to records. Nothing past this point knows of ELF's bytes. */
#ifndef ZTI_INPUT_MODULE_H
#define ZTI_INPUT_MODULE_H

#include "abi/target.h"
#include "text/list.h"
#include "text/log.h"

/* Beside the public ZTI_READ_* flags. */
enum {
    READ_FUNDAMENTAL = 1 << 8,   /* only the symbols of X, X* and X const* */
    READ_LINKAGE = 1 << 9,       /* only symbols, unless the file is a program or holds a runtime */
    READ_KEEP_BYTES = 1 << 10,   /* for module_read again, and module_symbols */
    READ_LOGS = 1 << 11,         /* text may be a linker's log, even an empty one */
    READ_REGULAR = 1 << 12,      /* the path came from another file */
    READ_FROM_MAPPING = 1 << 13, /* the bytes are those of a mapped file */
};

/* A _ZTS symbol that an object defines, which another object's type_info may point at. */
struct name_string {
    const char *symbol, *text;
};

struct module {
    zti_module info; /* first, so that the public view converts back */
    record_vec records;
    record_vec vtable_symbols; /* _ZTV, _ZTT and _ZTC, defined or needed, with no contents */
    struct span bytes;

    /* Of ELF files. */
    zti_target target;
    zti_strings needed;   /* libraries */
    zti_strings versions; /* that it defines */
    const char *soname, *rpath, *runpath, *interpreter;
    VEC(struct name_string) name_strings;
    const char *imported_vtable; /* one of the runtime's vtables that it leaves undefined */
    bool holds_runtime;          /* it defines those vtables, perhaps privately */
    bool exports_runtime;
    bool has_symtab;
    bool no_default_paths;
    bool padded; /* by AddressSanitizer, which makes st_size larger than the object */
    bool ours;   /* zti wrote it */

    /* Of text. */
    struct list_facts list;
    struct log_facts log;
};

/* Fills in, or refills, all but `info.path` and `info.member`. */
bool module_read(struct module *module, struct arena *arena, struct span bytes, unsigned flags,
                 zti_error *error);
void module_free(struct module *module);

struct any_symbol {
    const char *name;
    bool defined, global, weak;
};

/* For an ELF module whose bytes were kept. `visit` returns false if out of memory. */
bool module_symbols(const struct module *module, bool (*visit)(void *, const struct any_symbol *),
                    void *context, zti_error *error);

/* The name that others would need it by. */
const char *module_soname(const struct module *module);

/* "path", or "path(member)". */
const char *module_name(struct arena *arena, const struct module *module);

static inline bool module_has_contents(const struct module *module)
{
    return module->info.triple != NULL;
}

static inline bool module_is_linked(const struct module *module)
{
    return module->info.kind == ZTI_MODULE_LIBRARY || module->info.kind == ZTI_MODULE_PROGRAM;
}

/* Whether the record is an object that the module itself holds. */
static inline bool is_own(const zti_typeinfo *record)
{
    return (record->traits & (ZTI_DEFINED | ZTI_COPIED)) == ZTI_DEFINED;
}

#endif

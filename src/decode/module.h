/* One image or text, lifted to records. Nothing past this point knows of a format's bytes. */
#ifndef ZTI_DECODE_MODULE_H
#define ZTI_DECODE_MODULE_H

#include "format/image.h"
#include "text/list.h"
#include "text/log.h"

#include <zti/vtable.h>

/* How far an image is decoded. */
enum depth {
    DEPTH_CONTENTS,    /* every type_info, with its fields */
    DEPTH_NAMES,       /* every type_info, without them */
    DEPTH_LINKAGE,     /* only symbols, unless the file is a program or holds a runtime */
    DEPTH_FUNDAMENTAL, /* only X, X* and X const*, with their fields */
};

enum read_flags {
    READ_MAPPED = ZTI_READ_MAPPED,
    READ_VTABLES = ZTI_READ_VTABLES,       /* fill in vtables; needs DEPTH_CONTENTS */
    READ_NO_ENTRIES = ZTI_READ_NO_ENTRIES, /* their entries need not be made */
    READ_KEEP_OPEN = 1 << 8,               /* for module_load_contents and module_symbols */
    READ_LOGS = 1 << 9,                    /* text may be a linker's log, even an empty one */
    READ_REGULAR = 1 << 10,                /* the path came from another file */
    READ_VTABLE_SYMBOLS = 1 << 11,         /* fill in vtable_symbols */
    READ_LTO = 1 << 12,       /* take an LTO object for its symbols, and do not refuse it */
    READ_IN_FOLDER = 1 << 13, /* with READ_REGULAR: the user named it after all, by its folder */
    READ_KEEP_DESCRIPTOR = 1 << 14, /* with READ_KEEP_OPEN: a large file need not be copied whole */
};

struct read_options {
    enum depth depth;
    unsigned flags;
    const char *arch; /* the one slice to read of a file that has several, or NULL for all */
};

/* A _ZTS symbol that an object defines, which another object's type_info may point at. */
struct name_string {
    const char *symbol, *text;
};

struct vtable {
    zti_vtable info; /* first, so that the public view converts back */
    const zti_entry *entries;
};

struct module {
    zti_module info; /* first, so that the public view converts back */
    record_vec records;
    record_vec vtable_symbols;  /* _ZTV, _ZTT and _ZTC, defined or needed, with no contents */
    VEC(struct vtable) vtables; /* if loaded: those, in the same order, and then the unnamed */
    struct decoder *decoder;    /* with its image, if that was kept open */

    /* Of images. */
    zti_target target;
    struct linkage linkage;
    VEC(struct name_string) name_strings;
    const char *imported_vtable; /* one of the runtime's vtables that it leaves undefined */
    bool holds_runtime;          /* it defines those vtables, perhaps privately */
    bool exports_runtime;
    bool has_symtab;
    bool padded; /* by AddressSanitizer, which makes a symbol larger than its object */
    bool ours;   /* zti wrote it */

    /* Of text. */
    struct list_facts list;
    struct log_facts log;
    unsigned saved; /* of a baseline: what it records, as in recorded.h */
};

/* The name that others would need it by. */
const char *module_soname(const struct module *module);

/* "path", or "path(member)". */
const char *module_name(struct arena *arena, const struct module *module);

/* Gives `vtables` a record, with no entries yet, for each of `vtable_symbols`. */
bool module_list_vtables(struct module *module, zti_error *error);

static inline bool module_has_contents(const struct module *module)
{
    return module->info.triple != nullptr;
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

/* Writing type_info. */
#ifndef ZTI_EMIT_H
#define ZTI_EMIT_H

#include <zti/target.h>

#ifdef __cplusplus
extern "C" {
#endif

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
    bool unique; /* in an ELF object: STB_GNU_UNIQUE, so that glibc keeps one copy in a process */
    ZTI_RESERVED(4);
} zti_emit_options;

/* The bytes of a file with the type_info of X, X* and X const* for each selected X. */
void *zti_emit(const zti_target *target, const zti_emit_options *options, size_t *size,
               zti_error *error);

/*
 * One file for several of Apple's architectures, each with its own selection: a universal object or
 * archive, or text with the types of all. With a `count` of 1 it is zti_emit.
 */
void *zti_emit_universal(const zti_target *const *targets, const zti_selection *selections,
                         size_t count, const zti_emit_options *options, size_t *size,
                         zti_error *error);

enum {
    /* For a report: also refuse any object, library or linker script, which a job may read. */
    ZTI_OUTPUT_REPORT = 1
};

/*
 * Fails with ZTI_BAD_OUTPUT if `path` is one of `inputs` under any name, or a file that one of them
 * leads to as a thin archive or a linker script. Call it before the job.
 */
bool zti_check_output(const char *path, zti_strings inputs, unsigned flags, zti_error *error);

/* Replaces `path` once all the bytes are written. "-" is standard output. */
bool zti_write_file(const char *path, const void *bytes, size_t size, zti_error *error);

#ifdef __cplusplus
}
#endif

#endif

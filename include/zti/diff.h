/* Comparing two files. */
#ifndef ZTI_DIFF_H
#define ZTI_DIFF_H

#include <zti/file.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct zti_change {
    const char *change; /* "added", "removed", "moved" or "changed" */
    const char *symbol;
    const char *field; /* "version", "bases", "flags", ...; NULL if added or removed */
    const char *before, *after;
    ZTI_RESERVED(4);
} zti_change;

typedef struct zti_changes {
    const zti_change *items;
    size_t count;
    bool names_only; /* one side is a list */
} zti_changes;

/* Changes in order of symbol. They do not refer to the two files. */
zti_changes *zti_diff(const zti_file *before, const zti_file *after, zti_error *error);
void zti_changes_free(zti_changes *changes);

#ifdef __cplusplus
}
#endif

#endif

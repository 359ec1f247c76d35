/*
 * The .tbd stubs of an SDK, versions 1 to 5: all that the disk has of a system library. A stub may
 * go on to describe the libraries that it re-exports, whose symbols then count as its own.
 */
#ifndef ZTI_FORMAT_MACHO_STUB_H
#define ZTI_FORMAT_MACHO_STUB_H

#include "base/names.h"
#include "format/image.h"
#include "format/slices.h"

enum { LARGEST_STUB = 32 << 20 };

/* What it says for one architecture. */
struct stub {
    zti_target target;
    const char *install_name;
    struct names symbols;                /* as the file spells them */
    VEC(bool) is_weak;                   /* for each of them */
    struct names reexports;              /* every library that it passes on */
    VEC(struct dependency) dependencies; /* those of them that it does not describe */
    struct json_object *tree;            /* holds the strings */
};

bool is_stub(struct span text);

/* The architectures that it has and zti knows. Each slice's bytes are the whole text. */
bool stub_slices(struct span text, struct slices *slices, zti_error *error);

/* Free it even if this fails. */
bool stub_read(struct stub *stub, struct span text, const char *arch, zti_error *error);
void stub_free(struct stub *stub);

#endif

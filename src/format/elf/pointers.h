/* The reader's one question: what does the pointer at this place refer to? */
#ifndef ZTI_FORMAT_ELF_POINTERS_H
#define ZTI_FORMAT_ELF_POINTERS_H

#include "format/elf/image.h"

enum pointer_kind {
    POINTER_NUMBER,  /* not relocated, where an address would have to be; null is one */
    POINTER_ADDRESS, /* to `place`, settled by the linker */
    POINTER_SYMBOL,  /* to `symbol` plus `number`, and to `place` if the image defines it */
    POINTER_COPY,    /* no pointer: the loader copies another module's object over this place */
    POINTER_UNKNOWN, /* relocated by the type `number`, which is not one for pointers */
    POINTER_OUTSIDE, /* the place is not in the image */
};

struct pointer {
    enum pointer_kind kind;
    bool has_place;
    bool interposable; /* the loader may bind it to another module's definition */
    uint32_t symbol;   /* in bound_symbols() */
    int64_t number;
    uint64_t place;
};

/* Must come before the questions. Files with no RTTI are spared it. */
bool pointers_prepare(struct image *image, zti_error *error);

struct pointer pointer_at(const struct image *image, uint64_t place);

static inline bool pointer_is_null(struct pointer pointer)
{
    return pointer.kind == POINTER_NUMBER && pointer.number == 0;
}

/* The question in reverse: which pointers lead into [low, high), or name a marked symbol? */
struct pointer_search {
    uint64_t low, high;
    const uint32_t *marks; /* for the first `mark_count` of bound_symbols() */
    size_t mark_count;
    bool (*visit)(void *context, uint64_t place, const struct pointer *pointer); /* false stops */
    void *context;
};

/* False if it was stopped. A place may be visited twice. */
bool pointers_search(const struct image *image, const struct pointer_search *search);

#endif

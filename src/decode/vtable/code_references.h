/*
 * The addresses that a linked file's code makes. Nothing else tells a nameless array of function
 * pointers from more slots of the vtable before it.
 */
#ifndef ZTI_DECODE_VTABLE_CODE_REFERENCES_H
#define ZTI_DECODE_VTABLE_CODE_REFERENCES_H

#include "format/image.h"

/* For the aligned places in [low, high). */
struct code_search {
    uint64_t low, high;
    bool (*visit)(void *context, uint64_t target); /* false stops */
    void *context;
};

bool can_search_code(const struct image *image);
bool search_code(const struct image *image, const struct code_search *search);

#endif
